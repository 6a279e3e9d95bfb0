// Runs the `console` blocks of a page, and compares what they print with what the page shows.
import { readFileSync, writeFileSync } from "node:fs";
import * as assert from "uvu/assert";

const BLOCK = /(?<=^```console\n)[^]*?(?=^```$)/gm;
/** A command, and the lines up to the next one. */
const STEP = /^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm;
/** Ids, dates and times differ from run to run. */
const VARYING = /\d{8}-\d{6}|\d{4}-\d\d-\d\d(?: \d\d:\d\d)?|\b[0-9a-f]{7,40}\b/g;
/** In a page, this line stands for any lines. */
const OMITTED = "…\n";
const END_OF_STEP = "--- end of step ---\n";

function patternOf(text) {
  const literals = text.split(VARYING).map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return `(${literals.join(`(?:${VARYING.source})`)})`;
}

/** The lines of `printed` that `shown` stands for, with the same omissions. Null if it does not show them. */
export function asShown(shown, printed) {
  const parts = shown.split(new RegExp(`^${OMITTED}`, "m")).map(patternOf);
  return new RegExp(`^${parts.join("(?:.*\\n)*?")}$`).exec(printed)?.slice(1).join(OMITTED) ?? null;
}

/** What each command printed, in one shell that starts in `folder`. */
function run(folder, commands) {
  const script = commands.map((command) => `${command}\nprintf %s '${END_OF_STEP}'\n`).join("");
  const printed = folder.sh(`exec 2>&1\n${script}`);
  return printed
    .replaceAll(folder.env.HOME, "/home/you")
    .replace(/ +$/gm, "")
    .split(END_OF_STEP)
    .map((text) => text.replace(/\n+$/, "\n"));
}

/** With CCR_TEST_UPDATE=1 it writes the new output into the page instead. */
export function assertShowsRealOutput(path, folder) {
  const page = readFileSync(path, "utf8");
  const steps = page.match(BLOCK).flatMap((block) => [...block.matchAll(STEP)]);
  const printed = run(
    folder,
    steps.map(([, command]) => command),
  );
  if (process.env.CCR_TEST_UPDATE === "1") {
    const update = (_, command, shown) => {
      const output = printed.shift();
      return `$ ${command}\n${asShown(shown, output) ?? output}`;
    };
    return writeFileSync(
      path,
      page.replace(BLOCK, (block) => block.replace(STEP, update)),
    );
  }
  for (const [index, [, command, shown]] of steps.entries()) {
    if (asShown(shown, printed[index]) === null)
      assert.fixture(printed[index], shown, `${command} prints something else. CCR_TEST_UPDATE=1 rewrites ${path}.`);
  }
}
