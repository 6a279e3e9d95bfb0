import type { Change, ChangedFile, Hunk, ShownEntry } from "../change/change.js";
import { groupBy, unique } from "../support/collections.js";
import { oneLine, escapeControls } from "../support/text.js";
import { impactBySymbol, provenance, symbolsOf } from "../view/wording.js";
import { diffText } from "./diff-text.js";
import type { Mention } from "./mentions.js";
import type { Plan } from "./plan.js";
import { digestOf } from "./store.js";

const MAX_CONNECTIONS = 200;
const MAX_USES = 20;

/** Text that a stranger may have written. The tag is made from the text, so the text cannot hold its end. */
export function fenced(text: string, kind: "data" | "rules" = "data"): string {
  const tag = `${kind}-${digestOf(text).slice(0, 12)}`;
  return `<${tag}>\n${text}\n</${tag}>`;
}

function reasonText(entry: ShownEntry): string {
  const rejected = entry.instead_of ? ` Instead of: ${entry.instead_of}` : "";
  return oneLine(`(${provenance(entry)}) ${entry.intent}${rejected}`);
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [title, ...lines.map((line) => `- ${escapeControls(line)}`), ""] : [];
}

function connectionLines({ connections }: Change, paths: ReadonlySet<string>, reasoned: ReadonlySet<string>): string[] {
  return connections
    .filter(({ from, to, basis }) => (paths.has(from) || paths.has(to)) && (basis !== "recorded" || reasoned.has(from)))
    .slice(0, MAX_CONNECTIONS)
    .map((connection) => {
      const symbols = symbolsOf([connection]).slice(0, 5).join(", ");
      return `${connection.from} ${connection.label} ${connection.to}${symbols && `: ${symbols}`} (${connection.basis})`;
    });
}

function impactLines(change: Change, paths: ReadonlySet<string>): string[] {
  return impactBySymbol(change)
    .filter((uses) => uses.some(({ file, declared_in }) => paths.has(declared_in) || paths.has(file)))
    .slice(0, MAX_CONNECTIONS)
    .map((uses) => {
      const places = uses.slice(0, MAX_USES).map(({ file, line }) => `${file}:${line}`);
      const more = uses.length > MAX_USES ? ` and ${uses.length - MAX_USES} more` : "";
      return `${uses[0].symbol} of ${uses[0].declared_in}: ${places.join(", ")}${more}`;
    });
}

function mentionLine({ name, declaredIn, files }: Mention): string {
  return `${name} of ${declaredIn}: ${files.length > MAX_USES ? `${files.length} files, too many to list` : files.join(", ")}`;
}

/** What a model is told of `files`: why they changed, what they are tied to, and their diffs in the order given. */
export function materialOf(
  { change, reasons, mentions }: Plan,
  files: readonly ChangedFile[],
  paths: ReadonlySet<string> = new Set(files.map(({ path }) => path)),
): string {
  const held = new Set(files.flatMap(({ entries }) => entries));
  const told = [...groupBy(reasons, reasonText)].filter(([, entries]) => entries.some(({ id }) => held.has(id)));
  const labels = new Map(told.flatMap(([, entries], index) => entries.map(({ id }) => [id, `R${index + 1}`])));
  const labelOf = ({ entries }: Hunk): string => {
    const own = unique(entries.flatMap((id) => labels.get(id) ?? []));
    return reasons.length === 0 ? "" : `[${own.join(", ") || "no reason"}]`;
  };
  const reasoned = new Set(reasons.map(({ file }) => file));
  return fenced(
    [
      ...section(
        "Recorded reasons. Each hunk's heading names its own.",
        told.map(([text], index) => `R${index + 1} ${text}`),
      ),
      ...section("How the changed files are connected:", connectionLines(change, paths, reasoned)),
      ...section("Unchanged code that uses what was removed, or whose signature changed:", impactLines(change, paths)),
      ...section(
        "Other files that name something whose body or value changed. These go by name alone:",
        mentions.filter(({ declaredIn }) => files.some(({ path }) => path === declaredIn)).map(mentionLine),
      ),
      ...files.map((file) => diffText(file, labelOf)),
    ].join("\n"),
  );
}
