import { test } from "uvu";
import * as assert from "uvu/assert";
import { connects } from "./cases.js";
import { analysed } from "./change.js";

connects(
  "a setting, the code that reads it and the page that names it",
  {
    "app.yml": "+ max_retry_delay: 3",
    "app.py": `+ wait(config["max_retry_delay"])`,
    "README.md": "+ Set `max-retry-delay`.",
  },
  ["README.md documents app.yml: max-retry-delay", "app.py shares a name with app.yml: max_retry_delay"],
);

connects("a route", { "api.py": `+ route("/api/orders")`, "page.ts": `+ fetch("/api/orders");` }, [
  "page.ts shares a name with api.py: /api/orders",
]);

connects("a CSS class that both lost", { "a.css": "- .order-total {}", "a.html": `- <p class="order-total">` }, [
  "a.html shares a name with a.css: order-total",
]);

connects("a language with no parser", { "a.kt": "+ fun loadOrders() {}", "b.kt": "+ val all = loadOrders()" }, [
  "b.kt shares a name with a.kt: loadOrders",
]);

connects(
  "a string in two files of one language, but not a variable",
  { "a.ts": `+ emit("order-paid");\n+ let orderCount;`, "b.ts": `+ on("order-paid");`, "c.ts": "+ let orderCount;" },
  ["b.ts shares a name with a.ts: order-paid"],
);

connects(
  "a name that unchanged files have too is not rare",
  {
    "a.css": "+ .text-muted {}",
    "a.html": "+ text-muted",
    "1.html": "text-muted",
    "2.html": "text-muted",
    "3.html": "text-muted",
  },
  [],
);

connects(
  "a key of a format that two files use alike",
  { "a.yml": "+ cancel-in-progress: true", "b.yml": "+ cancel-in-progress: true" },
  [],
);

connects(
  "an import is no home of a name",
  { "a.py": "+ from lib import RequestContext", "a.md": "+ See RequestContext." },
  [],
);

connects(
  "files that the code joins get no weaker link",
  {
    "+ a.ts": `export const event = "order-paid";`,
    "b.ts": `+ import { event } from "./a";\n+ on(event, "order-paid");`,
  },
  ["b.ts uses a.ts: event"],
);

connects(
  "a word with a dash in a sentence",
  { "a.xml": "+ <group>long-running</group>", "a.md": "+ The long-running tests are slow." },
  [],
);

test("a name's evidence is its line of code rather than a comment", async () => {
  const { connections } = await analysed({
    "a.kt": "+ // See loadOrders.\n+ fun loadOrders() {}",
    "a.md": "+ Call loadOrders.",
  });
  assert.is(connections[0].evidence[1].line, 2);
});

test("a value that may be a secret is never a symbol", async () => {
  const lines = [
    `password: "correct-horse-battery"`,
    `url = "postgres://admin:lucky_number_seven@db/shop"`,
    `send("Bearer purple-monkey-dishwasher")`,
    `x = "ghp_Zx81kQw9LmNb37TtVv52HhJj04RrSs66Aa"`,
  ];
  const added = lines.map((line) => `+ ${line}`).join("\n");
  assert.equal((await analysed({ "a.yml": added, "a.md": added })).connections, []);
});

test.run();
