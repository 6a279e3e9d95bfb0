import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readRows } from "../../lib/agents/rows.js";
import { withFolder } from "../support/sandbox.js";

test(
  "rows of any length come out whole and in order, and reading resumes at any row's end",
  withFolder((folder) => {
    const length = fc.oneof(
      fc.nat(50),
      fc.integer({ min: 262_130, max: 262_150 }),
      fc.nat(500_000),
      fc.constant(900_000),
    );
    const holds = (lengths, ending) => {
      const texts = lengths.map((one) => "x".repeat(one));
      folder.write({ rows: texts.map((text) => JSON.stringify(text)).join("\r\n") + ending });
      const read = (from) => [...readRows(folder.path("rows"), { lineBytes: 600_000 }, from)];
      const summary = (rows) => rows.map(({ json, fault }) => fault ?? json.length);
      const expected = lengths.map((one) => (one > 600_000 ? "too-long" : one));
      const rows = read(0);
      assert.equal([summary(rows), summary(read(rows[0].end))], [expected, expected.slice(1)]);
    };
    const lengths = fc.array(length, { minLength: 1, maxLength: 6 });
    fc.assert(fc.property(lengths, fc.constantFrom("", "\n", "\n\n"), holds), { seed: 9, numRuns: 60 });
  }),
);

test(
  "a long string is cut to a start of itself, whatever escapes it holds",
  withFolder((folder) => {
    const text = fc.string({ unit: fc.constantFrom("a", '"', "\\", "\n", "\x01", "u"), maxLength: 40, size: "max" });
    const holds = (texts) => {
      folder.write({ rows: JSON.stringify(texts) });
      const [{ json }] = readRows(folder.path("rows"), { lineBytes: 1000, stringBytes: 20 });
      assert.is(json.length, texts.length);
      texts.forEach((whole, index) => {
        const size = JSON.stringify(json[index]).length;
        assert.ok(whole.startsWith(json[index]) && size <= 21 && (json[index] === whole || size > 15));
      });
    };
    fc.assert(fc.property(fc.array(text, { maxLength: 4 }), holds), { seed: 9, numRuns: 300 });
  }),
);

test.run();
