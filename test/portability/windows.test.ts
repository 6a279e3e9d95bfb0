// ccr's own code, given Node's Windows rules for paths. Nothing here runs on Windows.
import { copyFileSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, win32 } from "node:path";
import { buildSync } from "esbuild";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { checkout, withFolder, withRepo } from "../support/sandbox.js";

const MODULES = [
  "support/file-paths",
  "support/files",
  "git/locate",
  "events/snapshot",
  "intent/store/manifest",
  "intent/record/shell-effects",
  "agents/hook-command",
];

function loadForWindows() {
  const contents = MODULES.map((name) => `export * from "./lib/${name}.js";`).join("\n");
  const options = { bundle: true, platform: "node", packages: "external", write: false } as const;
  const [{ text }] = buildSync({ ...options, stdin: { contents, resolveDir: checkout } }).outputFiles;
  const load = (name) => (name === "node:path" ? win32 : createRequire(__filename)(name));
  const module = { exports: {} };
  new Function("module", "require", text)(module, load);
  return module.exports;
}

const windows = loadForWindows();
const ROOT = "C:\\Users\\Zoë Ng\\app";

test("a path below a project has forward slashes, whatever the case and the slashes of its start", () => {
  for (const path of [`${ROOT}\\src\\a.ts`, "c:/users/zoë ng/app/src/a.ts"])
    assert.is(windows.relativePathInside(ROOT, path), "src/a.ts");
  assert.is(windows.relativePathInside("\\\\server\\share\\app", "\\\\server\\share\\app\\src\\a.ts"), "src/a.ts");
  for (const path of [ROOT, `${ROOT}2\\a.ts`, `${ROOT}\\..\\a.ts`, "D:\\a.ts", "\\\\server\\share\\a.ts"])
    assert.is(windows.relativePathInside(ROOT, path), null, path);
});

test("the search for a repository ends at a drive or a share", () => {
  assert.equal(windows.folderAndParents("C:\\a\\b"), ["C:\\a\\b", "C:\\a", "C:\\"]);
  assert.equal(windows.folderAndParents("\\\\server\\share\\a"), ["\\\\server\\share\\a", "\\\\server\\share\\"]);
});

test("a state folder has no colon in its name, and a work tree's name no backslash", () => {
  assert.ok(windows.plainFolderLocation(ROOT).stateDir.endsWith("\\ccr\\folders\\C\\Users\\Zoë Ng\\app\\_ccr"));
  const repo = { commonDir: `${ROOT}\\.git`, gitDir: `${ROOT}\\.git\\worktrees\\fix` };
  assert.is(windows.workTreeName({ repo }), "worktrees/fix");
});

test("a command names its files as Git for Windows' shell does", () => {
  const command = "ccr intent Why --file src/a.ts; cd '/c/Users/Zoë Ng/app/src' && echo > a.ts; echo > /d/b.ts";
  const { targets, declarations } = windows.shellEffectsOf(command, ROOT);
  assert.equal(
    targets.map(({ path }) => path),
    [`${ROOT}\\src\\a.ts`, "D:\\b.ts"],
  );
  assert.equal(declarations[0].files, [`${ROOT}\\src\\a.ts`]);
});

test("the paths in an installed hook are found", () => {
  const paths = ["C:\\Users\\O'Neil\\ccr\\hooks\\git.sh", "C:\\Program Files\\nodejs\\node.exe"];
  assert.equal(windows.quotedPaths(`sh 'C:\\Users\\O'\\''Neil\\ccr\\hooks\\git.sh' post-commit '${paths[1]}'`), paths);
});

test(
  "a manifest and a hook's copies name files in any of Windows' ways",
  withFolder((folder) => {
    // Here, a Windows path is the name of one file in the current folder.
    process.chdir(folder.root);
    const inside = ["src\\a.ts", ".\\src\\a.ts", `${ROOT}\\src\\a.ts`, "/c/Users/Zoë Ng/app/src/a.ts"];
    const entries = [...inside, "D:\\a.ts", "..\\a.ts"].map((file) => ({ file, intent: "Why" }));
    writeFileSync(`${ROOT}\\.claude\\.session-manifest.json`, JSON.stringify({ entries }));
    const manifest = windows.readManifest(windows.plainFolderLocation(ROOT));
    assert.equal(
      manifest.entries.map(({ file }) => file),
      Array(4).fill("src/a.ts"),
    );
    assert.match(manifest.fault, /entry 5: "file" must be a path inside the project, and 1 more/);

    folder.write({ "1.names": "- /c/Users/Zoë Ng/app/a.ts\n- C:/Users/Zoë Ng/app/b.ts\n" });
    assert.equal([...windows.readSnapshot({ stem: "1" }).copies.keys()], [`${ROOT}\\a.ts`, `${ROOT}\\b.ts`]);
    process.chdir(checkout);
  }),
);

test(
  "the sh hooks take paths with backslashes",
  withRepo({ "a.txt": "1\n" }, (repo) => {
    mkdirSync(repo.path("C:\\ccr"));
    for (const name of readdirSync(join(checkout, "hooks")))
      copyFileSync(join(checkout, "hooks", name), repo.path(`C:\\ccr/${name}`));
    copyFileSync(join(checkout, "hooks/git.sh"), repo.path("C:\\ccr\\git.sh"));
    repo.write({ ".git/ccr/entries.json": '{"v":1}', "C:/app/b.txt": "2\n" });
    assert.is(repo.must("sh", ["C:\\ccr\\git.sh", "pre-commit", process.execPath]).output, "");
    assert.is(repo.read(".git/CCR_MARKS").trim(), `base ${repo.git("rev-parse", "HEAD")}`);

    repo.agent().send("PreToolUse", { tool_name: "Bash", cwd: "C:\\app", tool_input: { command: "rm b.txt" } });
    assert.match(repo.sh("cat .git/ccr/spool/*.names"), /^\d+ C:\/app\/b\.txt$/m);
  }),
);

test.run();
