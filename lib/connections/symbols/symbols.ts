// Lists the symbols that a diff changes. Each version of a file is read into definitions, the two sides' definitions
// are paired (pairing.ts), each pair is compared (symbol-changes.ts), and the uses among the changed ones are resolved.

import { isTest } from "../../diff/file-kinds.js";
import type { FileDiff } from "../../diff/files.js";
import { isGenerated } from "../../diff/generated.js";
import { unique } from "../../support/collections.js";
import { redact } from "../../support/redact.js";
import { truncate } from "../../support/text.js";
import type { ProjectSide, ProjectSides } from "../load/project-side.js";
import { hasManyErrors } from "../parse/parser.js";
import type { Resolver } from "../resolve/resolver.js";
import type { ChangedSymbol, Side, SymbolName } from "../types.js";
import { codeDefinitions } from "./code-definitions.js";
import { comparedSignature, signaturesOf } from "./compared-text.js";
import { dataDefinitions } from "./data/formats.js";
import { isTestKind, lineOf, linesOf, SymbolSource, type Definition } from "./definition.js";
import { Pairing, type SymbolFile } from "./pairing.js";
import { changesIn, type SymbolChange } from "./symbol-changes.js";
import { SymbolUses } from "./symbol-uses.js";

const MAX_NAME_CHARS = 300;
const MAX_SIGNATURE_CHARS = 1000;

/** Null if the file is sensitive, or could not be parsed. */
function sourceOf(side: ProjectSide, path: string): SymbolSource | null {
  const text = side.text(path);
  if (text === null) return null;
  const file = side.parsed(path);
  if (!file) return dataDefinitions(path, text);
  return hasManyErrors(file.root.node.tree) ? null : codeDefinitions(file, text);
}

/** Pairs the definitions of the changed files. A file counts only if both of its sides can be read. */
export function pairDefinitions(diffs: readonly FileDiff[], sides: ProjectSides): Pairing {
  const files: SymbolFile[] = [];
  for (const diff of diffs) {
    if (isGenerated(diff)) continue;
    const old = diff.status === "added" ? new SymbolSource("") : sourceOf(sides.old, diff.oldPath ?? diff.path);
    const next = diff.status === "deleted" ? new SymbolSource("") : sourceOf(sides.new, diff.path);
    if (old && next) files.push({ diff, old, new: next });
  }
  return new Pairing(files);
}

/** The suites and tests around a test. What they set up is what it works on. */
function setupOf({ parent }: Definition): Definition[] {
  return parent && isTestKind(parent.kind) ? [parent, ...setupOf(parent)] : [];
}

/** What each changed symbol uses now, and what it used on the lines that are gone. */
async function findUses(
  changes: readonly SymbolChange[],
  resolvers: Record<Side, Resolver>,
): Promise<(change: SymbolChange) => Record<Side, SymbolChange[]>> {
  const present = changes.flatMap((change) => (change.new ? [change.new, ...setupOf(change.new)] : []));
  const now = await new SymbolUses(resolvers.new, "new", changes).find(unique(present));
  const { versions } = resolvers.old.side;
  const before = await new SymbolUses(resolvers.old, "old", changes).find(
    changes.flatMap(({ old }) => old ?? []),
    ({ file, line }) => versions.get(file.path)?.changed.has(line) === true,
  );
  return ({ old, new: next }) => {
    const nearestFirst = next ? [next, ...setupOf(next)].map((definition) => now.get(definition) ?? []) : [];
    const tested = nearestFirst.find((used) => used.some(({ latest }) => !latest.isTest)) ?? [];
    return { new: unique([...(nearestFirst[0] ?? []), ...tested]), old: (old && before.get(old)) ?? [] };
  };
}

const shown = (text: string, length: number): string => truncate(redact(text), length);

/** Of several signatures, it is the first that the other side lacks. */
function signatureOf(definition: Definition | null, other: Definition | null): string | null {
  const [own, others] = [definition ? signaturesOf(definition) : [], other ? signaturesOf(other) : []];
  const signature = own.find((one) => !others.includes(one)) ?? own[0];
  return signature ? shown(signature, MAX_SIGNATURE_CHARS) : null;
}

/** Gives each change a name that no other in its file has. */
function uniqueNames(changes: readonly SymbolChange[], pairing: Pairing): Map<SymbolChange, SymbolName> {
  const counts = new Map<string, number>();
  return new Map(
    changes.map((change) => {
      const [file, name] = [pairing.fileOf(change.latest).diff.path, shown(change.latest.name, MAX_NAME_CHARS)];
      const count = (counts.get(`${file}\0${name}`) ?? 0) + 1;
      counts.set(`${file}\0${name}`, count);
      return [change, { file, name: count > 1 ? `${name} (${count})` : name }];
    }),
  );
}

/** The changed symbols, file by file. All their text is redacted. */
export async function findSymbols(pairing: Pairing, resolvers: Record<Side, Resolver>): Promise<ChangedSymbol[]> {
  const changes = pairing.files.flatMap((file) => changesIn(file, pairing));
  const usesOf = await findUses(changes, resolvers);
  const names = uniqueNames(changes, pairing);
  const namesOf = (used: readonly SymbolChange[]): SymbolName[] => used.flatMap((change) => names.get(change) ?? []);
  return [...names].map(([symbol, { file, name }]) => {
    const { change, old, new: next, latest } = symbol;
    const uses = usesOf(symbol);
    const onlyBefore = uses.old.filter((used) => !uses.new.includes(used));
    const isSameSignature = old && next && change !== "renamed" && comparedSignature(old) === comparedSignature(next);
    return {
      file,
      line: lineOf(latest),
      name,
      kind: latest.kind,
      change,
      owner: latest.owner && shown(latest.owner, MAX_NAME_CHARS),
      test: latest.isTest || isTest(file),
      uses: namesOf([...uses.new, ...onlyBefore]),
      dropped: next ? namesOf(onlyBefore) : [],
      signature: signatureOf(next, old),
      old_signature: isSameSignature ? null : signatureOf(old, next),
      lines: next && linesOf(next),
      old: old && { file: pairing.fileOf(old).diff.path, name: shown(old.name, MAX_NAME_CHARS), ...linesOf(old) },
    };
  });
}
