import { posix } from "node:path";
import type { ChangedFile } from "../change/change.js";
import type { Project } from "../git/project.js";
import { unique } from "../support/collections.js";
import { CcrError } from "../support/errors.js";
import { frontMatterOf, listedGlobs } from "../support/front-matter.js";
import { globMatcher } from "../config/path-rules.js";
import { model as ModelName } from "../config/settings/setting.js";
import type { RuleFiles } from "./rule-files.js";
import type { Skipped } from "./review.js";
import { shippedText } from "./shipped.js";
import { TRIGGERS, type Trigger } from "./triggers.js";

export interface Axis {
  name: string;
  model: string;
  prompt: string;
}

interface Known extends Axis {
  trigger: Trigger | undefined;
}

const USUAL = [
  ...["bugs", "security", "intent", "standards", "duplication", "consistency"],
  ...["simplification", "performance", "tests", "api", "accessibility"],
];

/** These repeat the usual ones in fewer calls, so they run only when named. */
const ON_REQUEST = ["logic", "commit"];

/** Other names, such as a cloud provider's, keep their letter case. */
const ALIAS = /^(opus|sonnet|haiku)$/i;

function axisIn(file: string, text: string): Known {
  const name = posix
    .basename(file)
    .replace(/\.\w+$/, "")
    .toLowerCase();
  const { fields, body } = frontMatterOf(text);
  const model = ModelName.safeParse(fields?.model ?? "sonnet").data;
  if (!fields) throw new CcrError("BAD_FILE", `The front matter of ${file} is not valid YAML.`);
  if (!model) throw new CcrError("BAD_FILE", `"model" in ${file} must be a model's name, such as opus or sonnet.`);
  if (!body) throw new CcrError("BAD_FILE", `${file} has no prompt. Write what the reviewer should look for.`);
  const globs = listedGlobs(fields.paths);
  const matches = globMatcher(globs);
  const byPath: Trigger = {
    otherwise: `no file matches ${globs.join(", ")}`,
    holds: (files) => files.some(({ path }) => matches(path)),
  };
  const builtIn = Object.hasOwn(TRIGGERS, name) ? TRIGGERS[name] : undefined;
  return {
    name,
    model: ALIAS.test(model) ? model.toLowerCase() : model,
    prompt: body,
    trigger: globs.length > 0 ? byPath : builtIn,
  };
}

/** A reviewer that the project asked for and that cannot run is an error, or a gate would pass without it. */
function extraAxis(files: RuleFiles, written: string): Known {
  const path = posix.normalize(written.trim().replaceAll("\\", "/"));
  const text = files.read(path);
  if (text !== null) return axisIn(path, text);
  throw new CcrError("BAD_FILE", `extraAgents names ${written}, which is not a readable file in the project.`);
}

const folded = (names: readonly string[]): string[] => unique(names.map((name) => name.trim().toLowerCase()));

/** The axes that run, and why each other one does not. A project's prompt file replaces ccr's of the same name. */
export function chooseAxes(
  { config, warn }: Project,
  ruleFiles: RuleFiles,
  subject: { files: readonly ChangedFile[]; hasReasons: boolean },
  asked: readonly string[] | undefined,
): { axes: Axis[]; skipped: Skipped[] } {
  const shipped = [...USUAL, ...ON_REQUEST].map((name) => axisIn(`${name}.md`, shippedText(`axes/${name}`)));
  const extra = config.review.extraAgents.map((path) => extraAxis(ruleFiles, path));
  const known = new Map([...shipped, ...extra].map((axis) => [axis.name, axis]));
  const [named, unwanted] = [asked && folded(asked), folded(config.review.skipAgents)];
  const unknown = (name: string): string => `"${name}" is not an axis. These are: ${[...known.keys()].join(", ")}.`;
  for (const name of named ?? []) if (!known.has(name)) throw new CcrError("USAGE", unknown(name));
  for (const name of unwanted) if (!known.has(name)) warn(`skipAgents: ${unknown(name)}`);

  const objection = ({ name, trigger }: Known): string | null => {
    if (named && !named.includes(name)) return "not asked for";
    if (!named && unwanted.includes(name)) return "in skipAgents";
    if (name === "intent" && !subject.hasReasons) return "no reasons were recorded";
    return named || !trigger || trigger.holds(subject.files) ? null : trigger.otherwise;
  };
  const [axes, skipped]: [Axis[], Skipped[]] = [[], []];
  for (const axis of known.values()) {
    if (ON_REQUEST.includes(axis.name) && !named?.includes(axis.name)) continue;
    const reason = objection(axis);
    if (reason) skipped.push({ name: axis.name, reason });
    else axes.push({ name: axis.name, model: axis.model, prompt: axis.prompt });
  }
  return { axes, skipped };
}
