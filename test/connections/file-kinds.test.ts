import { test } from "uvu";
import * as assert from "uvu/assert";
import { isProse, isTest } from "../../lib/diff/file-kinds.js";

function classifies(predicate, yes: string[], no: string[]) {
  assert.equal([...yes, ...no].filter(predicate), yes);
}

test("a test is known by its folder or by its language's naming convention", () => {
  classifies(
    isTest,
    ["OrderIT.java", "app/tests.py", "src/test/java/Helper.java", "cart.spec.ts", "cart_test.go", "test_cart.py"],
    ["latest.ts", "contest/entry.py", "src/OpenApiSpec.ts", "EXIT.java"],
  );
});

test("nothing in src/main is a test, whatever it is called", () => {
  classifies(
    isTest,
    ["src/test/java/shop/FooTest.java"],
    ["src/main/java/shop/FooTest.java", "a/src/main/testing/B.kt"],
  );
});

test("a text file that a build reads is not prose", () => {
  classifies(
    isProse,
    ["README", "docs/guide.md", "notes.txt", "man/ccr.1"],
    ["requirements.txt", "requirements-dev.txt", "requirements/base.txt", "CMakeLists.txt", "readme.ts"],
  );
});

test.run();
