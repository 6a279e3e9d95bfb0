import { posix } from "node:path";
import { foldersAbove } from "../../support/file-paths.js";
import { checkJson } from "../../support/json.js";
import type { Module, SideFiles } from "../parse/language.js";

type Json = Readonly<Record<string, unknown>>;

const ENDINGS = [".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"];
const SCRIPT_ENDING = /(\.d)?\.[cm]?[jt]sx?$/;
const MAX_EXTENDS = 5;
const MAX_PACKAGES = 1000;

function asObject(value: unknown): Json {
  return typeof value === "object" && value !== null ? (value as Json) : {};
}

/** Every string in a value, however deep: the targets of a path pattern under all conditions. */
function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  // A condition like "types@<5.4" is for old compilers only.
  return Object.entries(asObject(value)).flatMap(([key, inner]) => (key.includes("@") ? [] : stringsIn(inner)));
}

function readJson(path: string | null, files: SideFiles): Json {
  if (path === null) return {};
  // A config with a syntax error is used as far as it can be parsed.
  return files.cached(`json ${path}`, () => asObject(checkJson(files.text(path) ?? "{}", "typed").value));
}

/** A path may lack its ending, name a folder, or end in `.js` for a source that ends in `.ts`. */
function fileAt(bases: readonly string[], files: SideFiles): string | null {
  const candidates = bases.flatMap((base) => {
    const stem = base.replace(SCRIPT_ENDING, "");
    const asWritten = posix.extname(base) ? [base] : [];
    const indexes = ENDINGS.map((ending) => posix.join(base, `index${ending}`));
    return [...asWritten, ...ENDINGS.map((ending) => stem + ending), ...indexes];
  });
  return files.first(candidates);
}

/** The targets of the most specific pattern that matches. A pattern has at most one `*`. */
function matchPatterns(patterns: unknown, specifier: string): string[] {
  const entries = Object.entries(asObject(patterns));
  const exact = entries.find(([pattern]) => pattern === specifier);
  if (exact) return stringsIn(exact[1]);
  for (const [pattern, targets] of entries.sort(([a], [b]) => b.indexOf("*") - a.indexOf("*"))) {
    const [before = "", after] = pattern.split("*");
    if (after === undefined || !specifier.startsWith(before) || !specifier.endsWith(after)) continue;
    const matched = specifier.slice(before.length, specifier.length - after.length);
    return stringsIn(targets).map((target) => target.replaceAll("*", () => matched));
  }
  return [];
}

interface Aliases {
  baseUrl?: string;
  paths?: { patterns: unknown; folder: string };
}

/** `baseUrl` and `paths` of a tsconfig, of those that it extends and, failing that, of those that it refers to. */
function aliasesOf(path: string | null, files: SideFiles, depth = 0): Aliases {
  if (path === null || depth > MAX_EXTENDS) return {};
  const [config, folder] = [readJson(path, files), posix.dirname(path)];
  const references = depth === 0 ? stringsIn(config.references).filter((target) => target.endsWith(".json")) : [];
  const aliases: Aliases = {};
  for (const other of [...references, ...stringsIn(config.extends)]) {
    const place = posix.join(folder, other);
    Object.assign(aliases, aliasesOf(files.first([place.replace(/(\.json)?$/, ".json")]), files, depth + 1));
  }
  const { baseUrl, paths } = asObject(config.compilerOptions);
  if (typeof baseUrl === "string") aliases.baseUrl = posix.join(folder, baseUrl);
  if (paths) aliases.paths = { patterns: paths, folder };
  return aliases;
}

function nearestFile(from: string, names: readonly string[], files: SideFiles): string | null {
  const paths = foldersAbove(from).flatMap((folder) => names.map((name) => posix.join(folder, name)));
  return paths.map((path) => files.first([path])).find((path) => path !== null) ?? null;
}

function throughAliases(specifier: string, from: string, files: SideFiles): string | null {
  const { baseUrl, paths } = aliasesOf(nearestFile(from, ["tsconfig.json", "jsconfig.json"], files), files);
  const folder = baseUrl ?? paths?.folder ?? ".";
  const targets = matchPatterns(paths?.patterns, specifier).map((target) => posix.join(folder, target));
  return fileAt(baseUrl === undefined ? targets : [...targets, posix.join(baseUrl, specifier)], files);
}

/** A package mostly points at its build, which is not in the tree, so the same path under `src` is tried as well. */
function inPackage(packageJson: string, targets: readonly string[], files: SideFiles): string | null {
  const sources = targets.map((target) =>
    posix.normalize(target).replace(/^(dist|build|lib|out)(\/(esm?|cjs|types))?\//, "src/"),
  );
  const paths = [...targets, ...sources].map((target) => posix.join(posix.dirname(packageJson), target));
  return fileAt(paths, files);
}

/** The package.json of the package called `name`: the importer's own, or one in the same workspace. */
function findPackage(name: string, own: string | null, files: SideFiles): string | null {
  if (readJson(own, files).name === name) return own;
  const isWorkspace = files.first(["pnpm-workspace.yaml", "lerna.json"]) !== null;
  if (!readJson("package.json", files).workspaces && !isWorkspace) return null;
  const packageJsons = files.named("package.json").slice(0, MAX_PACKAGES);
  return packageJsons.filter((path) => readJson(path, files).name === name)[0] ?? null;
}

function throughPackages(specifier: string, from: string, files: SideFiles): string | null {
  const own = nearestFile(from, ["package.json"], files);
  if (specifier.startsWith("#"))
    return own && inPackage(own, matchPatterns(readJson(own, files).imports, specifier), files);
  const [, name = "", subpath = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
  const packageJson = findPackage(name, own, files);
  if (!packageJson) return null;
  const { exports, source, types, module, main } = readJson(packageJson, files);
  const hasSubpaths = Object.keys(asObject(exports)).some((key) => key.startsWith("."));
  const exported = matchPatterns(hasSubpaths ? exports : { ".": exports }, `.${subpath}`);
  const entries = subpath ? [] : stringsIn([source, types, module, main]);
  return inPackage(packageJson, [...exported, ...entries, `src${subpath}`, `.${subpath}`], files);
}

export function resolveSpecifier(specifier: string, from: string, files: SideFiles): Module | null {
  if (/^\w+:/.test(specifier)) return null;
  const path = /^\.\.?(\/|$)/.test(specifier)
    ? fileAt([posix.join(posix.dirname(from), specifier).replace(/\/$/, "")], files)
    : (throughAliases(specifier, from, files) ?? throughPackages(specifier, from, files));
  return path === null ? null : { path };
}
