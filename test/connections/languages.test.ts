import { test } from "uvu";
import { connects } from "./cases.js";

connects(
  "C#: an interface, its implementation and its registration",
  {
    "+ Core/IMailer.cs": "namespace Shop.Core;\npublic interface IMailer { void Send(string to); }",
    "+ Mail/SmtpMailer.cs":
      "using Shop.Core;\nnamespace Shop.Mail { public class SmtpMailer : IMailer { public void Send(string to) {} } }",
    "Program.cs":
      "+ using Shop.Core;\n+ using Shop.Mail;\nvar builder = Host.Create();\n+ builder.Services.AddScoped<IMailer, SmtpMailer>();",
  },
  [
    "SmtpMailer.cs implements IMailer.cs: IMailer",
    "Program.cs registers IMailer.cs: IMailer",
    "Program.cs registers SmtpMailer.cs: SmtpMailer",
  ],
);

connects(
  "C#: global usings and extension methods, but no type of a namespace that is not used",
  {
    "App/App.csproj": "<Project />",
    "App/GlobalUsings.cs": "global using Shop.Text;",
    "+ App/Slugs.cs":
      "namespace Shop.Text;\nstatic class Slugs { public static string ToSlug(this string text) => text; }",
    "+ App/Clock.cs": "namespace Shop.Text;\nclass Clock {}",
    "+ App/Timer.cs": "namespace Shop.Other;\nclass Timer {}",
    "App/Page.cs": "class Page { void Show(string title) {\n+ title.ToSlug(); new Clock(); new Timer();\n} }",
  },
  ["Page.cs calls Clock.cs: Clock", "Page.cs calls Slugs.cs: Slugs.ToSlug"],
);

connects(
  "Java: a receiver is typed through an unchanged class, and an overload by its arguments",
  {
    "a/Store.java":
      "package a;\npublic class Store {\n+ public void put(int a, int b) {}\n public void put(int a) {}\n}",
    "a/Base.java": "package a;\npublic class Base { protected Store store; }",
    "b/Two.java": "package b;\nimport a.*;\nclass Two extends Base {\n void f() { store.put(1, 2); }\n+ int x;\n}",
    "b/One.java": "package b;\nimport a.Base;\nclass One extends Base {\n void f() { store.put(1); }\n+ int x;\n}",
  },
  ["Two.java calls Store.java: Store.put"],
);

const OVERLOADED = `class Page {
 void add(String text) {
+ log();
 }
 void add(Node node) {}
 void put(int a) {
+ log();
 }
 void put(long a) {}
}`;
const caller = (call) => `class User {\n void f(Leaf leaf, String text) { Site.page.${call}; }\n+ int x;\n}`;

for (const [call, symbol] of [['add("a")', "add"], ["add(text)", "add"], ["add(leaf)"], ["put(unknown())"]]) {
  connects(
    `Java: an unchanged ${call} is linked only if it surely means the overload that changed`,
    {
      "Page.java": OVERLOADED,
      "Site.java": "class Site { static Page page; }",
      "Node.java": "class Node {}",
      "Leaf.java": "class Leaf extends Node {}",
      "User.java": caller(call),
    },
    symbol ? [`User.java calls Page.java: Page.${symbol}`] : [],
  );
}

connects(
  "C: a function's copy for another platform is no overload of it",
  {
    "clock.h":
      "#ifdef _WIN32\nint now(int zone) {\n+ tick();\n return 1; }\n#else\nint now(int zone) { return 2; }\n#endif",
    "main.c": '#include "clock.h"\nint main() { return now(0); }\n+ int x;',
  },
  ["main.c calls clock.h: now"],
);

connects(
  "Java: a call means neither a field of its name nor the body of one enum constant",
  {
    "State.java":
      "enum State {\n OPEN { void read() {\n+ log();\n } };\n boolean read =\n+ true ||\n false;\n abstract void read();\n}",
    "Reader.java": "class Reader {\n void f() { Holder.state.read(); }\n+ int x;\n}",
    "Holder.java": "class Holder { static State state; }",
  },
  [],
);

connects(
  "Python: a package's re-export, a src layout, a typed attribute and a submodule",
  {
    "src/shop/__init__.py": "from .cart import Cart as Cart",
    "src/shop/cart.py": "class Cart:\n    def size(self): pass\n+     def total(self): pass",
    "src/shop/tax.py": "+ RATE = 1",
    "src/shop/order.py": "from . import tax\nclass Order:\n    def f(self):\n+         return tax.RATE",
    "tests/test_cart.py":
      "import shop\nclass T:\n    def up(self):\n        self.it = shop.Cart()\n    def f(self):\n+         self.it.total()",
  },
  ["order.py uses tax.py: RATE", "test_cart.py tests cart.py: Cart.total"],
);

connects(
  "Python: a module of the standard library is not a namesake inside a package",
  { "app/__init__.py": "", "app/json.py": "+ def dumps(): pass", "app/main.py": "import json\n+ json.dumps()" },
  [],
);

connects(
  "Go: a method in another file than its type, an interface by its shape, and a registration",
  {
    "go.mod": "module example.com/shop",
    "store/disk.go": "package store\ntype Disk struct{}\nfunc Open() (*Disk, error) { return nil, nil }",
    "store/flush.go": "package store\n+ func (d *Disk) Flush() {}",
    "+ store/api.go": "package store\ntype Flusher interface { Flush() }",
    "+ list/list.go": "package list\nfunc New() int { return 1 }",
    "main.go": `package main\nimport (\n"example.com/shop/store"\n"example.com/shop/list"\n)\nfunc main() {\nd, _ := store.Open()\n+ d.Flush()\n+ root.AddCommand(list.New())\n}`,
  },
  ["flush.go implements api.go: Flusher.Flush", "main.go registers list.go: New", "main.go calls flush.go: Disk.Flush"],
);

connects(
  "Rust: a trait, a nested use, and a crate that another passes on",
  {
    "core/Cargo.toml": `[package]\nname = "shop-core"`,
    "core/src/lib.rs": "mod disk;\npub mod store;\npub use disk::Disk;",
    "core/src/store.rs": "pub trait Store {\n+ fn flush(&self);\n}",
    "core/src/disk.rs":
      "use crate::{store::Store};\npub struct Disk;\nimpl Disk {\n pub fn new() -> Self { Disk }\n+ pub fn size(&self) {}\n}\nimpl Store for Disk {\n+ fn flush(&self) {}\n}",
    "all/Cargo.toml": `[package]\nname = "shop"`,
    "all/src/lib.rs": "pub extern crate shop_core as base;",
    "app/src/main.rs": "fn main() {\n let it = shop::base::Disk::new();\n+ it.size();\n}",
  },
  ["disk.rs implements store.rs: Store.flush", "main.rs calls disk.rs: Disk.size"],
);

connects(
  "Rust: a method of a variable that a macro declares",
  {
    "tests/util.rs": "pub struct Cmd;\nimpl Cmd {\n+ pub fn current_dir(&self) {}\n}",
    "tests/walk.rs": "check!(walks, |cmd: Cmd| {\n+ cmd.current_dir();\n});",
  },
  ["walk.rs uses util.rs: Cmd.current_dir"],
);

connects(
  "Ruby: a constant of an outer module, an instance variable and a mixin",
  {
    "lib/shop/cart.rb": "module Shop\n class Cart\n+ def total; end\n end\nend",
    "+ lib/shop/taxed.rb": "module Shop\n module Taxed\n def rate; end\n end\nend",
    "lib/shop/order.rb":
      "module Shop\n class Order\n+ include Taxed\n def initialize\n @it = Cart.new\n end\n def pay\n+ @it.total\n end\n end\nend",
  },
  ["order.rb calls cart.rb: Cart.total", "order.rb extends taxed.rb: Taxed"],
);

connects(
  "Ruby: neither a module that many files open nor a plain word on any receiver joins files",
  {
    "lib/client.rb": "module Shop\n PORT = 1\n class Client\n def body; end\n end\n+ LIMIT = 2\nend",
    "bin/start.rb": "# Talks to a Client.\n+ Shop.start\n+ response.body",
  },
  [],
);

connects(
  "PHP: an interface by a use, and a property typed in a comment",
  {
    "src/Mail/Mailer.php": "<?php\nnamespace App\\Mail;\ninterface Mailer {\n+ public function send();\n}",
    "src/Smtp.php":
      "<?php\nnamespace App;\nuse App\\Mail\\Mailer as Base;\nclass Smtp implements Base {\n+ public function send() {}\n}",
    "src/Shop.php":
      "<?php\nnamespace App;\nclass Shop {\n /** @var Smtp */\n private $out;\n function f() {\n+ $this->out->send();\n }\n}",
  },
  ["Shop.php calls Smtp.php: Smtp.send", "Smtp.php implements Mailer.php: Mailer.send"],
);

connects(
  "C: a prototype, its definition and a call",
  {
    "include/net.h": "+ NET_EXTERN int net_open(int port);",
    "src/net.c": `#include "net.h"\n+ int net_open(int port) { return 0; }`,
    "src/main.c": `#include "net.h"\nint main(void) {\n+ return net_open(1);\n}`,
  },
  ["main.c calls net.h: net_open", "main.c calls net.c: net_open", "net.c implements net.h: net_open"],
);

connects(
  "C: neither a definition with no prototype nor a header that is not included is meant",
  {
    "port.h": "int compress(void);",
    "example.h": "+ int compress(void);",
    "a.c": "+ int counter;\n+ static int helper(void) { return 0; }",
    "b.c": `#include "port.h"\nint f(void) {\n+ return counter + helper() + compress();\n}`,
  },
  [],
);

connects(
  "C++: a method defined outside its class, called through a smart pointer",
  {
    "db.h": "namespace kv {\nclass KV_EXPORT Db {\n public:\n+ void Flush();\n};\n}",
    "db.cc": `#include "db.h"\nnamespace kv {\n+ void Db::Flush() {}\n}`,
    "main.cc": `#include "db.h"\nvoid f(std::unique_ptr<kv::Db> it) {\n+ it->Flush();\n}`,
  },
  ["db.cc implements db.h: Db.Flush", "main.cc calls db.h: Db.Flush", "main.cc calls db.cc: Db.Flush"],
);

connects(
  "Java: an inherited overload that fits beats an own one that does not",
  {
    "Node.java": "class Node { String html() { return null; } }",
    "Page.java": "class Page extends Node {\n+ void html(Writer out) {}\n}",
    "Pages.java": "class Pages { static Page first; }",
    "Show.java": "class Show {\n+ String text = Pages.first.html();\n}",
  },
  [],
);

connects(
  "Java: a class of the product is no test, whatever its name",
  {
    "+ src/main/spec/Key.java": "package spec;\nclass Key {}",
    "+ src/main/spec/KeySpec.java": "package spec;\nclass KeySpec { Key key; }",
  },
  ["KeySpec.java uses a type from Key.java: Key"],
);

connects(
  "Python: setting an inherited attribute uses it",
  {
    "base.py": "class Base:\n+     cli: int",
    "mid.py": "from base import Base",
    "app.py": "from mid import Base\nclass App(Base):\n    def f(self):\n+         self.cli = 1",
  },
  ["app.py extends base.py: Base", "app.py uses base.py: Base.cli"],
);

connects(
  "Rust: a call means the method, not the field of its name",
  {
    "src/lib.rs": "mod color;\nmod print;\npub fn colors() -> color::Colors { todo!() }",
    "src/color.rs": "pub struct Colors {\n+ bright: bool,\n}\nimpl Colors { pub fn bright(&self) {} }",
    "src/print.rs": "fn f() { crate::colors().bright(); }\n+ fn g() {}",
  },
  [],
);

connects(
  "C: a prototype that a test repeats is no home, and neither is a stray field in a header",
  {
    "a.h": "+ const char* path;",
    "a.c": `#include "a.h"\n+ void merge(void) {}\n+ void f(void) { merge(); log(path); }`,
    "+ a_test.c": "void merge(void);\nvoid t(void) { merge(); }",
  },
  ["a_test.c tests a.c: merge"],
);

connects(
  "C++: a macro before the name of a class",
  {
    "+ lock.h": "class LOCKABLE Mutex {\n public:\n Mutex();\n ~Mutex();\n};",
    "main.cc": `#include "lock.h"\n+ Mutex guard;`,
  },
  ["main.cc uses a type from lock.h: Mutex"],
);

connects(
  "C: a macro that stands for fields does not hide the next field",
  {
    "req.h": "struct req {\n  REQ_FIELDS\n+ req_kind kind;\n};",
    "a.c": `#include "req.h"\nvoid f(struct req* it) {\n+ log(it->kind);\n}`,
  },
  ["a.c uses req.h: req.kind"],
);

connects(
  "Python: a name that an unchanged package passes on under another name",
  {
    "+ shop/mail.py": "+ def deliver():\n+     pass",
    "shop/__init__.py": "from .mail import deliver as notify",
    "main.py": "from shop import notify\n+ notify()",
  },
  ["main.py calls mail.py: deliver"],
);

connects(
  "Go: an external test package has its own names",
  {
    "go.mod": "module m",
    "app/app.go": "package app\ntype Main struct{}\nfunc (m *Main) Run() {\n+ go1()\n}",
    "app/app_test.go": `package app_test\nimport "m/app"\ntype Main struct {\n*app.Main\n}\nfunc check(m *Main) { m.Run() }\n+ func other() {}`,
    "app/page.go": "package app\n+ func page(m *Main) {}",
  },
  ["app_test.go tests app.go: Main.Run", "page.go uses a type from app.go: Main"],
);

connects(
  "Go: a second result, a type switch and an embedded field have types",
  {
    "a/tx.go": "package a\ntype Tx struct{}\n+ func (t *Tx) Close() {}\n+ var _ = 1",
    "a/open.go":
      "package a\ntype Log struct{}\ntype Outer struct {\n*Tx\n}\nfunc open() (*Log, *Tx) { return nil, nil }\nfunc outer() Outer {}",
    "a/first.go": "package a\nfunc one() {\nfirst, _ := open()\n+ first.Close()\n}\n+ var _ = 2",
    "a/second.go": "package a\nfunc two() {\n_, second := open()\n+ second.Close()\n}",
    "a/switch.go": "package a\nfunc three(x any) {\nswitch v := x.(type) {\ncase *Tx:\n+ v.Close()\n}\n}",
    "a/other.go": "package a\nfunc four(x any) {\nswitch v := x.(type) {\ncase *Tx:\ndefault:\n+ v.Close()\n}\n}",
    "a/field.go": "package a\nfunc five() {\no := outer()\n+ o.Tx.Close()\n}",
  },
  ["second.go calls tx.go: Tx.Close", "switch.go calls tx.go: Tx.Close", "field.go calls tx.go: Tx.Close"],
);

connects(
  "Python: a package's new export is linked, whether its class is old or new",
  {
    "p/__init__.py": "from .auth import Basic\n+ from .auth import Digest\n+ from .fresh import Token",
    "p/auth.py": "class Basic: ...\nclass Digest: ...",
    "+ p/fresh.py": "class Token: ...",
    "old.py": "import p\n+ auth = p.Digest()",
    "new.py": "import p\n+ auth = p.Token()",
  },
  [
    "__init__.py re-exports fresh.py: Token",
    "old.py calls __init__.py: Digest",
    "new.py calls __init__.py: Token",
    "new.py calls fresh.py: Token",
  ],
);

connects(
  "Python: the parts of a tuple, and a keyword on a line of its own",
  {
    "tx.py": "class Tx:\n    size = 0\n+     def close(self): ...\ndef wait(seconds=1): ...",
    "db.py": "from tx import Tx\ndef begin() -> tuple[int, Tx]: ...",
    "second.py": "from db import begin\n_, second = begin()\n+ second.close()",
    "first.py": "from db import begin\nfirst, _ = begin()\n+ first.close()",
    "keyword.py": "from tx import wait\nwait(\n+     seconds=2,\n)",
  },
  ["second.py calls tx.py: Tx.close", "keyword.py uses tx.py: wait.seconds"],
);

connects(
  "Python: a test sees its neighbours and their fixtures",
  {
    "tests/__init__.py": "",
    "tests/conftest.py":
      "import pytest\nclass Server:\n+     port = 2\n+ @pytest.fixture\n+ def live():\n+     return 1\n+ def plain(): ...",
    "tests/test_a.py": `+ from conftest import Server\n+ def test_a(server: "Server"): ...`,
    "tests/deep/test_b.py": "+ def test_b(live): ...",
    "tests/test_c.py": "+ def test_c(plain): ...\n+ def helper(live): ...",
  },
  ["test_a.py uses a type from conftest.py: Server", "test_b.py uses conftest.py: live"],
);

connects(
  "Python: a class that loses its last method has changed",
  {
    "table.py": "class Table:\n    size: int\n- \n-     def __hash__(self):\n-         return 1",
    "use.py": "from table import Table\n+ LIMIT = 2\ndef load() -> Table: ...",
  },
  ["use.py uses a type from table.py: Table"],
);

test.run();
