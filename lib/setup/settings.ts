import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { causeOf, CcrError, messageOf } from "../support/errors.js";
import {
  ifPresent,
  makePrivateFolder,
  readJson,
  readUserText,
  remove,
  removeIfEmpty,
  replaceUserFile,
  writeAtomic,
} from "../support/files.js";
import { describeIssue } from "../support/schema.js";
import {
  ALLOW_RULES,
  areOutdated,
  CLAUDE_HOOKS,
  hookCommand,
  isOwnCommand,
  quotedPaths,
} from "../agents/claude/hook-list.js";

const Group = z.looseObject({ hooks: z.optional(z.array(z.looseObject({ command: z.optional(z.unknown()) }))) });
const Settings = z.looseObject({
  hooks: z.optional(z.record(z.string(), z.array(Group))),
  permissions: z.optional(z.looseObject({ allow: z.optional(z.array(z.unknown())) })),
});
type Settings = z.output<typeof Settings>;

/** A settings file of Claude Code's, and the folder that keeps its earlier content for `uninstall`. */
export interface SettingsFile {
  path: string;
  stateDir: string;
}

function backupPath({ stateDir }: SettingsFile): string {
  return join(stateDir, "settings-before-init.json");
}

function readSettings(path: string): Settings {
  const advice = "Nothing was changed; mend the file and try again.";
  let json;
  try {
    json = readJson(path) ?? {};
  } catch (error) {
    throw new CcrError("BAD_FILE", `${messageOf(error)}. ${advice}`);
  }
  const { error } = Settings.safeParse(json);
  if (error) throw new CcrError("BAD_FILE", `${path}: ${describeIssue(error, "its content")}. ${advice}`);
  // zod's own result would have its keys in another order.
  return json as Settings;
}

/** Through a link, with the file's own indentation, line ends and mode. */
function writeSettings(path: string, content: Settings | Buffer): void {
  try {
    const old = readUserText(path) ?? "";
    const json = `${JSON.stringify(content, null, /^[ \t]+(?=")/m.exec(old)?.[0] ?? 2)}\n`;
    const text = old.includes("\r\n") ? json.replaceAll("\n", "\r\n") : json;
    mkdirSync(dirname(path), { recursive: true });
    replaceUserFile(path, Buffer.isBuffer(content) ? content : text);
  } catch (error) {
    throw new CcrError("UNWRITABLE", `Cannot write ${path}: ${causeOf(error)}.`);
  }
}

function ownCommands({ hooks = {} }: Settings): string[] {
  return Object.values(hooks)
    .flat()
    .flatMap((group) => group.hooks ?? [])
    .map(({ command }) => command)
    .filter(isOwnCommand);
}

/** Takes out ccr's hooks and rules, and each list or object that `original` did not have and that is empty now. */
function withoutCcr(current: Settings, original: Settings): Settings {
  const settings = structuredClone(current);
  const { hooks = {}, permissions = {} } = settings;
  for (const [event, groups] of Object.entries(hooks)) {
    hooks[event] = groups.flatMap((group) => {
      const rest = group.hooks?.filter(({ command }) => !isOwnCommand(command)) ?? [];
      return rest.length === (group.hooks?.length ?? 0) ? [group] : rest.length > 0 ? [{ ...group, hooks: rest }] : [];
    });
    if (hooks[event].length === 0 && !original.hooks?.[event]) delete hooks[event];
  }
  const added = new Set<unknown>(ALLOW_RULES.filter((rule) => !original.permissions?.allow?.includes(rule)));
  if (permissions.allow) permissions.allow = permissions.allow.filter((rule) => !added.has(rule));
  if (permissions.allow?.length === 0 && !original.permissions?.allow) delete permissions.allow;
  if (Object.keys(hooks).length === 0 && !original.hooks) delete settings.hooks;
  if (Object.keys(permissions).length === 0 && !original.permissions) delete settings.permissions;
  return settings;
}

export function installSettings(file: SettingsFile): void {
  const current = readSettings(file.path);
  const settings = withoutCcr(current, current);
  const hooks = (settings.hooks ??= {});
  for (const { event, name, options, ...matcher } of CLAUDE_HOOKS) {
    (hooks[event] ??= []).push({ ...matcher, hooks: [{ type: "command", command: hookCommand(name), ...options }] });
  }
  const allow = ((settings.permissions ??= {}).allow ??= []);
  allow.push(...ALLOW_RULES.filter((rule) => !allow.includes(rule)));
  if (isDeepStrictEqual(settings, current)) return;

  if (ownCommands(current).length === 0) {
    const original = ifPresent(() => readFileSync(file.path));
    makePrivateFolder(file.stateDir);
    if (original) writeAtomic(backupPath(file), original, 0o600);
    else remove(backupPath(file));
  }
  writeSettings(file.path, settings);
}

/** Puts the earlier file back byte for byte, unless the user has changed something else in it since. */
export function uninstallSettings(file: SettingsFile): boolean {
  const current = readSettings(file.path);
  if (ownCommands(current).length === 0) return false;
  const backup = ifPresent(() => readFileSync(backupPath(file)));
  const original = readSettings(backupPath(file));
  const settings = withoutCcr(current, original);
  if (!isDeepStrictEqual(settings, original)) writeSettings(file.path, settings);
  else if (backup) writeSettings(file.path, backup);
  else {
    remove(file.path);
    removeIfEmpty(dirname(file.path));
  }
  remove(backupPath(file));
  return true;
}

export type Installation = "absent" | "broken" | "working";

export function inspectSettings({ path }: SettingsFile): {
  state: Installation;
  /** An earlier version wrote it. It still records, and the next session brings it up to date. */
  outdated: boolean;
  hooksDisabled: boolean;
  pluginEnabled: boolean;
} {
  const settings = readSettings(path);
  const commands = ownCommands(settings);
  const outdated = areOutdated(commands);
  const complete =
    commands.length === CLAUDE_HOOKS.length && ALLOW_RULES.every((rule) => settings.permissions?.allow?.includes(rule));
  const whole = (complete || outdated) && commands.flatMap(quotedPaths).every(existsSync);
  return {
    state: commands.length === 0 ? "absent" : whole ? "working" : "broken",
    outdated,
    hooksDisabled: settings.disableAllHooks === true,
    pluginEnabled: Object.entries(Object(settings.enabledPlugins) as object).some(
      ([name, on]) => name.startsWith("ccr@") && on === true,
    ),
  };
}
