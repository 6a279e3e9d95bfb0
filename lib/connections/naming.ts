import { posix } from "node:path";
import { groupBy, unique } from "../support/collections.js";
import { syntaxOf } from "./languages/index.js";
import type { Link } from "./links.js";
import { isProse, isTest } from "../diff/file-kinds.js";
import type { Project } from "./project.js";
import type { Snapshot } from "./snapshot.js";
import { changedNames, isOneSided, type Mention } from "./rare-names.js";
import type { Evidence } from "./types.js";

/** A name in more files than these is part of the project's vocabulary, or of a library's. */
const MAX_CHANGED_FILES = 8;
const MAX_UNCHANGED_FILES = 2;
const MAX_NAMES = 300;

const GENERATED = /(\.lock|-lock\.(json|yaml)|\.sum|\.min\.\w+|\.map|\.snap|\.svg)$/;

type Group = [Mention, ...Mention[]];

/** Lower for the likelier home of a name: code that declares it, then data such as a schema, then other code. */
function rank(mention: Mention, snapshot: Snapshot): number {
  const { version, name } = mention;
  if (isProse(version.path)) return 5;
  if (isTest(version.path)) return 4;
  const outline = snapshot.outline(version.path);
  if (!outline) return 2;
  return outline.byName.get(name)?.some(({ isReachable, kind }) => isReachable && kind !== "import") ? 1 : 3;
}

/** Two files that lead up to a name in the same way both use it, like a key of their format. Neither is its home. */
function areAlike(...mentions: [Mention, Mention]): boolean {
  const [first, second] = mentions.map(({ version, line, name }) => version.lines[line - 1]?.split(name)[0]?.trim());
  const [firstEnding, secondEnding] = mentions.map(({ version }) => posix.extname(version.path));
  return first === second && (first !== "" || firstEnding === secondEnding);
}

/** An import says where a name is from, and is no home to it. */
function isImport({ version, line }: Mention, snapshot: Snapshot): boolean {
  return snapshot.outline(version.path)?.isImportLine(line) === true;
}

/** Within one parsed language the code says what a name means, so only a string or a variable of the environment counts. */
function mayLink(user: Mention, home: Mention): boolean {
  if (isProse(home.version.path) || (isTest(home.version.path) && !isProse(user.version.path))) return false;
  const [first, second] = [user, home].map(({ version }) => syntaxOf(version.path)?.language);
  if (!first && !second) return isProse(user.version.path) || !areAlike(user, home);
  if (first !== second) return true;
  const isText = ({ isQuoted, version, line, name }: Mention): boolean =>
    isQuoted || version.lines[line - 1]?.includes(`env.${name}`) === true;
  return user.name === home.name && isText(user) && isText(home);
}

function evidenceOf({ version, line, name }: Mention): Evidence {
  return { file: version.diff.path, line, symbol: name, side: version.side };
}

/** For each name that came into several files, or left them: its home first, then those that may link to it. */
function sharedNames(snapshot: Snapshot, areLinked: (a: Mention, b: Mention) => boolean): Group[] {
  const mentions = [...snapshot.versions.values()]
    .filter(({ path }) => !GENERATED.test(path))
    .flatMap(changedNames)
    .filter((mention) => !isImport(mention, snapshot));
  return [...groupBy(mentions, ({ key }) => key).values()].flatMap((group): Group[] => {
    if (group.length < 2 || group.length > MAX_CHANGED_FILES) return [];
    const [home, ...others] = group.filter(isOneSided).sort((a, b) => rank(a, snapshot) - rank(b, snapshot));
    if (!home) return [];
    const users = others.filter((user) => mayLink(user, home) && !areLinked(user, home));
    return users.length > 0 ? [[home, ...users]] : [];
  });
}

/** Joins the files that the code does not, by a rare name that both gained or both lost. */
export function findNamingLinks(project: Project, codeLinks: readonly Link[]): Link[] {
  const pairOf = (...paths: string[]): string => paths.sort().join("\0");
  const linked = new Set(codeLinks.map(({ use, declaration }) => pairOf(use.file, declaration.file)));
  const areLinked = (a: Mention, b: Mention): boolean => linked.has(pairOf(a.version.diff.path, b.version.diff.path));
  const groups = [project.new, project.old].flatMap((snapshot) => sharedNames(snapshot, areLinked)).slice(0, MAX_NAMES);
  if (groups.length === 0) return [];

  const names = unique(groups.flat().map(({ name }) => name));
  const endings = unique(
    groups.flat().map(({ version }) => posix.extname(version.path) || posix.basename(version.path)),
  );
  const unchanged = [...project.tree.search(names, endings, project.mayRead)].filter(([path]) =>
    project.new.isUnchanged(path),
  );
  const isRare = (group: Group): boolean =>
    unchanged.filter(([, held]) => group.some(({ name }) => held.has(name))).length <= MAX_UNCHANGED_FILES;

  return groups.filter(isRare).flatMap(([home, ...users]) =>
    users.map((user) => ({
      kind: isProse(user.version.path) ? "documents" : "name",
      use: evidenceOf(user),
      declaration: evidenceOf(home),
      weight: user.name.length,
    })),
  );
}
