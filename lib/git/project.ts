import { join } from "node:path";
import { configFile, configText, mergeConfig, type Config, type ConfigSource } from "../config/config.js";
import { pathRules, type PathRules } from "../config/path-rules.js";
import { readGlobs } from "../config/typed-globs.js";
import { PROJECT_CONFIG, REVIEW_CONFIG, userConfigFile } from "../state/layout.js";
import { codeOf, type Warn } from "../support/errors.js";
import { LIMITS } from "../support/limits.js";
import { redact } from "../support/redact.js";
import { decodeText } from "../support/text.js";
import { encryptedFiles } from "./file-rules/encrypted-files.js";
import { locateProject, type ProjectLocation } from "./locate.js";
import { findObjects, readObjects } from "./objects.js";
import { gitQuery, splitNul } from "./run.js";

/** A project's location and settings. `repo` is also null if there is a `.git` but git is not installed. */
export interface Project extends ProjectLocation {
  config: Config;
  rules: PathRules;
  /** The names, in lower case, of git's settings in the sections `blame`, `ccr` and `filter`. */
  gitSettingNames: ReadonlySet<string>;
  warn: Warn;
  /** Each distinct message that `warn` has had so far, redacted. */
  warnings: ReadonlySet<string>;
}

/** The settings of git's config that ccr reads, in one call. Null when git is not installed. */
function gitSettings({ repo }: ProjectLocation): (readonly [string, string])[] | null {
  try {
    // ccr.defaultlevel LF expert NUL; a key with no value is true
    const items = repo ? splitNul(gitQuery(repo, ["config", "-z", "--get-regexp", "^(blame|ccr|filter)\\."])) : [];
    return items.map((item) => {
      const [key = "", ...lines] = item.split("\n");
      return [key, lines.length > 0 ? lines.join("\n") : "true"] as const;
    });
  } catch (error) {
    if (codeOf(error) === "NO_GIT") return null;
    throw error;
  }
}

/** Reads one of the repository's own config files. With `section`, the file holds that section's keys alone. */
type ReadConfig = (path: string, section?: string) => ConfigSource;

function withConfig(location: Omit<Project, "config" | "rules" | "gitSettingNames">, read: ReadConfig): Project {
  const { root, warn } = location;
  const fromGit = gitSettings(location);
  const repo = fromGit && location.repo;
  const inSection = (prefix: string): [string, string][] =>
    (fromGit ?? []).flatMap(([key, value]) => (key.startsWith(prefix) ? [[key.slice(prefix.length), value]] : []));
  const files = [configFile(userConfigFile(), true, warn), read(REVIEW_CONFIG, "review"), read(PROJECT_CONFIG)];
  const config = mergeConfig([...files, { name: "git config ccr.*", values: inSection("ccr."), trusted: true }], warn);
  const rules = pathRules(
    readGlobs("sensitive", config.sensitive, root, warn),
    readGlobs("not_sensitive", config.not_sensitive, root, warn),
    repo ? encryptedFiles(repo, inSection("filter.")) : undefined,
  );
  return { ...location, repo, config, rules, gitSettingNames: new Set(fromGit?.map(([key]) => key.toLowerCase())) };
}

export function openProject(location: ProjectLocation, onWarning: Warn): Project {
  const warnings = new Set<string>();
  const warn: Warn = (message) => {
    warnings.add(redact(message));
    onWarning(message);
  };
  const read: ReadConfig = (path, section) => configFile(join(location.root, path), false, warn, section);
  return withConfig({ ...location, warn, warnings }, read);
}

/** The same project, with the config files of `commit` in place of the work tree's. `name` is for messages. */
export function projectWithConfigAt(project: Project, commit: string, name: string): Project {
  const { repo, warn } = project;
  return withConfig(project, (path, section) => {
    const object = repo && findObjects(repo, [`${commit}:${path}`])[0];
    const isReadable = object?.type === "blob" && object.size <= LIMITS.jsonBytes;
    const bytes = repo && isReadable ? readObjects(repo, [object.id]).get(object.id) : undefined;
    const text = bytes && decodeText(bytes);
    if (object && (text === undefined || text.includes("\0")))
      warn(`${name}:${path} cannot be read, so its settings do not apply.`);
    return configText(`${name}:${path}`, text ?? "", false, warn, section);
  });
}

/** The project that a command was run in. */
export function projectAt({ cwd, warn }: { cwd: string; warn: Warn }): Project {
  return openProject(locateProject(cwd), warn);
}
