// The settings that keep Claude Code from running ccr's hooks, in whichever file they are.
import { join } from "node:path";
import { mainWorkTreeRoot, type ProjectLocation } from "../../git/locate.js";
import { listFolder, readJson } from "../../support/files.js";
import { isRecord } from "../../support/schema.js";
import { claudeFolder, LOCAL_SETTINGS } from "./folders.js";

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};
const MANAGED_FOLDER = MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code";

interface LoadedSettings {
  path: string;
  settings: Record<string, unknown>;
}

/** A file that cannot be read sets nothing, for Claude Code too. */
function load(path: string): LoadedSettings {
  try {
    const settings = readJson(path);
    return { path, settings: isRecord(settings) ? settings : {} };
  } catch {
    return { path, settings: {} };
  }
}

/** An administrator's files, and Claude Code's copy of what their server sent. Each overrides those before it. */
function managedFiles(folder: string): string[] {
  const parts = listFolder(join(folder, "managed-settings.d")).filter((name) => /^[^.].*\.json$/.test(name));
  return [
    join(folder, "managed-settings.json"),
    ...parts.sort().map((name) => join(folder, "managed-settings.d", name)),
    join(claudeFolder(), "remote-settings.json"),
  ];
}

export function enablesPlugin(settings: Record<string, unknown>): boolean {
  const plugins = Object.entries(Object(settings.enabledPlugins) as object);
  return plugins.some(([name, on]) => name.startsWith("ccr@") && on === true);
}

/** The setting and the file that turn ccr's hooks off in a project, as `"KEY" in PATH`. Null if they can run. */
export function hooksDisabledBy(place: ProjectLocation, managedFolder = MANAGED_FOLDER): string | null {
  const managed = managedFiles(managedFolder).map(load);
  const own = [
    join(claudeFolder(), "settings.json"),
    join(place.root, ".claude/settings.json"),
    join(mainWorkTreeRoot(place), LOCAL_SETTINGS),
    join(place.root, LOCAL_SETTINGS),
  ].map(load);
  const hasPlugin = (files: LoadedSettings[]): boolean => files.some(({ settings }) => enablesPlugin(settings));
  const turnedOn = (key: string, files: LoadedSettings[]): string | null => {
    const file = files.findLast(({ settings }) => settings[key] !== undefined);
    const value = file?.settings[key];
    return file && (value === true || (Array.isArray(value) && value.includes("hooks")))
      ? `"${key}" in ${file.path}`
      : null;
  };
  const all = [...own, ...managed];
  return (
    turnedOn("disableAllHooks", all) ??
    (hasPlugin(managed) ? null : turnedOn("allowManagedHooksOnly", managed)) ??
    (hasPlugin(all) ? null : turnedOn("strictPluginOnlyCustomization", managed))
  );
}
