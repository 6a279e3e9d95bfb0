import type { TranscriptItem } from "../agents/events.js";
import { splitLines } from "../support/text.js";

/** A shorter value is in ordinary prose by chance. */
const MIN_VALUE_CHARS = 6;
const MAX_VALUES = 5000;

/** The lines of some content, and the values that they assign. A tool may have numbered the lines. */
function valuesIn(content: string): string[] {
  return splitLines(content.slice(0, 200_000)).flatMap((numbered) => {
    const line = numbered.replace(/^\s*\d+[\t→]/, "").trim();
    const value = line.replace(/^[^=:]*[=:]\s*/, "").replace(/^["']|["']?,?$/g, "");
    return [line, value].filter((text) => text.length >= MIN_VALUE_CHARS);
  });
}

/** Learns what a session read from sensitive files or wrote to them, since the agent may repeat that in its own words. */
export class SensitiveText {
  private readonly calls = new Set<string>();
  private readonly values = new Set<string>();
  private longestFirst: string[] | undefined;

  constructor(private readonly isSensitive: (path: string) => boolean) {}

  /** Whether a command has a word that names a sensitive file. */
  isNamedIn(command: string): boolean {
    return command.split(/[\s"'`=,;:()<>|&]+/, 500).some((word) => word !== "" && this.isSensitive(word));
  }

  addItem(item: TranscriptItem): void {
    if (item.kind === "call" && item.path !== null && this.isSensitive(item.path)) this.calls.add(item.call);
    else if (item.kind === "command" && this.isNamedIn(item.text)) this.calls.add(item.call);
    else if (item.kind === "result" && this.calls.delete(item.call)) this.add(item.output);
    else if (item.kind === "result") this.addSearchHits(item.output);
    else if (item.kind === "edit" && this.calls.delete(item.call)) {
      const edit = item.readEdit();
      if (edit && "hunks" in edit) for (const line of edit.hunks.flatMap(({ lines }) => lines)) this.add(line.slice(1));
      else if (edit) this.add(`${edit.before ?? ""}\n${edit.after}`);
    }
  }

  hiddenIn(text: string): string {
    this.longestFirst ??= [...this.values].sort((a, b) => b.length - a.length);
    return this.longestFirst.reduce((rest, value) => rest.replaceAll(value, "[redacted]"), text);
  }

  /** A search prints `path:line:text` or `path:text`. */
  private addSearchHits(output: string): void {
    for (const [, path = "", text = ""] of output.slice(0, 50_000).matchAll(/^([^\s:]{1,300}):(?:\d+:)?(.+)/gm))
      if (this.isSensitive(path)) this.add(text);
  }

  private add(content: string): void {
    for (const value of valuesIn(content)) if (this.values.size < MAX_VALUES) this.values.add(value);
    this.longestFirst = undefined;
  }
}
