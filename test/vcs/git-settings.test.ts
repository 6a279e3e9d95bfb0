import { test } from "uvu";
import * as assert from "uvu/assert";
import { lines, NO_JOBS, withRepo } from "../support/sandbox.js";

const SETTINGS = [
  "blame.ignoreRevsFile=missing",
  "color.diff=always",
  "color.grep=always",
  "color.ui=always",
  "core.abbrev=5",
  "core.bigFileThreshold=1",
  "core.safecrlf=true",
  "diff.algorithm=patience",
  "diff.external=false",
  "diff.ignoreSubmodules=all",
  "diff.noprefix=true",
  "diff.renames=false",
  "format.pretty=oneline",
  "grep.column=true",
  "grep.lineNumber=true",
  "grep.patternType=fixed",
  "i18n.logOutputEncoding=UTF-16",
  "log.decorate=full",
  "log.showSignature=true",
  "notes.displayRef=refs/notes/*",
  "status.showUntrackedFiles=no",
  "submodule.sub.ignore=all",
  "submodule.recurse=true",
];
const VARIABLES = {
  GIT_CONFIG: "/dev/null",
  GIT_TRACE: "/dev/stdout",
  GIT_ICASE_PATHSPECS: "1",
  GIT_EXTERNAL_DIFF: "false",
};

const FILES = {
  "price.js": lines("export function priceOf(item) {", "  return item.price;", "}"),
  "cart.js": lines('import { priceOf } from "./price.js";', "export const total = (item) => priceOf(item);"),
  ".gitmodules": lines('[submodule "sub"]', "path = sub", "url = ../sub"),
};

test(
  "no setting or variable of the user's changes what ccr reads from git",
  withRepo(FILES, (sandbox) => {
    const repo = sandbox.at(".", NO_JOBS);
    repo.agentWrites("Add tax", { "price.js": FILES["price.js"].replace("(item)", "(item, tax)") });
    repo.sh("git add -A; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sub; git commit -qm Größe");
    repo.sh("git config ccr.sensitive '*.csv'; echo 1 > a.csv; mkdir sub");
    const read = (user) => {
      user.sh("rm -rf .git/ccr/analyses");
      const [commit, work] = ["HEAD", "uncommitted"].map((target) => user.json("show", target));
      return [commit.target, commit.files, commit.impact, work.files, user.json("why", "price.js:1")];
    };
    const expected = read(repo);
    for (const fact of ["Submodule changed", "cart.js", "a.csv — excluded", "Add tax"])
      assert.match(JSON.stringify(expected), fact);
    repo.write({ "../attributes": "*.js -diff\n" });
    const settings = [...SETTINGS, `core.attributesFile=${repo.path("../attributes")}`];
    repo.sh(settings.map((setting) => `git config --global '${setting.replace("=", "' '")}'`).join("; "));
    assert.equal(read(repo.at(".", VARIABLES)), expected);
  }),
);

test(
  "where git distrusts the repository's owner, the error has git's command",
  withRepo({}, (repo) => {
    const stranger = repo.at(".", { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" });
    for (const command of ["show", "init", "status"])
      assert.match(
        stranger.run("ccr", [command]).output,
        `git config --global --add safe.directory ${repo.root}`,
        command,
      );
  }),
);

test.run();
