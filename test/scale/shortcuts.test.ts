// Each shortcut gives what the long way gives.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { savePrefetched, takePrefetched } from "../../lib/git/prefetch.js";
import { locateProject } from "../../lib/git/locate.js";
import { loadObjects } from "../../lib/git/objects.js";
import { LineIndex } from "../../lib/intent/notes/line-index.js";
import { withFolder } from "../support/sandbox.js";

const streamOf = (...fields) => Buffer.from([...fields, "blobs"].map((field) => `${field}\n\0\0`).join(""));

test("an answer counts once, for its own repository, arguments and input", () => {
  savePrefetched("/a", streamOf("config -z", "in", "ccr.level\né\0", 0));
  assert.is(takePrefetched("/b", ["config", "-z"], "in"), undefined);
  assert.is(takePrefetched("/a", ["config", "-z"], "other"), undefined);
  assert.is(takePrefetched("/a", ["config", "-z"], "in").stdout.toString(), "ccr.level\né\0");
  assert.is(takePrefetched("/a", ["config", "-z"], "in"), undefined);
});

test("an answer that failed or was cut short does not count", () => {
  savePrefetched("/a", streamOf("failed", "", "half", 128));
  savePrefetched("/a", streamOf("cut", "", "half"));
  assert.equal([takePrefetched("/a", ["failed"]), takePrefetched("/a", ["cut"])], [undefined, undefined]);
});

test(
  "prefetched blobs stand in for git's, unless one is cut short",
  withFolder((folder) => {
    folder.git("init");
    const { repo } = locateProject(folder.root);
    folder.write({ a: "stored\n\0\0a", b: "stored b" });
    const [a, b] = folder.git("hash-object", "-w", "a", "b").split("\n");
    const blobs = `${"0".repeat(40)} missing\n${a} blob 5\nhe\n\0\0\n${b} blob 8\nstor`;
    savePrefetched(repo.root, Buffer.concat([streamOf("config", "", "", 1), Buffer.from(blobs)]));
    const read = (...ids) => loadObjects(repo, ids, () => true).map(({ bytes }) => bytes.toString());
    assert.equal(read(a), ["he\n\0\0"]);
    assert.equal(read(a, b), ["stored\n\0\0a", "stored b"]);
  }),
);

test(
  "objects read the same whether or not they are too large to read unchecked",
  withFolder((folder) => {
    folder.git("init");
    folder.write({ small: "small\n", refused: "x".repeat(100), large: Buffer.alloc(9 * 1024 * 1024) });
    folder.commit();
    const load = (...files) => {
      const asked = [];
      const admits = ({ size }) => asked.push(size) && size < 100;
      const objects = loadObjects(
        locateProject(folder.root).repo,
        files.map((file) => `HEAD:${file}`),
        admits,
      );
      return { asked, texts: objects.map((object) => object && (object.bytes?.toString() ?? "refused")) };
    };
    assert.equal(load("small", "missing", "refused"), { asked: [6, 100], texts: ["small\n", null, "refused"] });
    assert.equal(load("small", "large", "missing", "refused"), {
      asked: [6, 9 * 1024 * 1024, 100],
      texts: ["small\n", "refused", null, "refused"],
    });
  }),
);

test(
  "the table of keys answers before and after it is saved, and a line that was cut short costs no other",
  withFolder((folder) => {
    const key = "+AUabcdAB";
    folder.write({ "table/1": `${key} 0123` });
    const table = new LineIndex(folder.path("table"));
    table.add("c0ffee", [key, "-AUabcdAB"]);
    const expected = new Map([[key, [{ commit: "c0ffee", sampled: 2 }]]]);
    assert.equal(table.notesWith(new Set([key])), expected);
    table.save();
    assert.equal(new LineIndex(folder.path("table")).notesWith(new Set([key])), expected);
  }),
);

test(
  "a key that hundreds of notes hold names none of them",
  withFolder((folder) => {
    const table = new LineIndex(folder.path("table"));
    for (let note = 0; note <= 500; note++) table.add(`c${note}`, ["+AUcommon", ...(note === 7 ? ["+AUseldom"] : [])]);
    assert.equal(
      table.notesWith(new Set(["+AUcommon", "+AUseldom"])),
      new Map([["+AUseldom", [{ commit: "c7", sampled: 2 }]]]),
    );
  }),
);

test.run();
