import { decodeForDisplay, type FileDiff } from "../diff/files.js";
import { MAX_IMAGE_BYTES, type ImageContent } from "../diff/images.js";
import { LIMITS } from "../support/limits.js";
import { lineStartRedactor, redact } from "../support/redact.js";
import { truncate } from "../support/text.js";
import { isNotebook } from "../diff/file-kinds.js";

/** Gives a file's lines, by position from 0, as they may be shown. */
export function textReader(lines: readonly string[]): (index: number) => string {
  const redacted = lineStartRedactor(lines);
  return (index) => truncate(redacted(index), LIMITS.lineChars);
}

/** An SVG file is shown as a picture only if redaction has nothing to take from it. */
function svgImage(lines: readonly string[]): ImageContent | undefined {
  const text = lines.join("\n");
  const isSafe = text !== "" && text.length <= MAX_IMAGE_BYTES && redact(text) === text;
  return isSafe ? { type: "image/svg+xml", bytes: Buffer.from(text) } : undefined;
}

/** What a view may show of a changed file beside its hunks. Lines are redacted when they are read. */
export class FileSource {
  readonly #file: FileDiff;
  #read?: (index: number) => string;

  constructor(file: FileDiff) {
    this.#file = file;
  }

  /** How many lines the new side has. It is 0 for a notebook, whose hunks show cells and not its JSON. */
  get length(): number {
    return isNotebook(this.#file.path) ? 0 : this.#file.newLines.length;
  }

  /** Identifies the content of a file that has no lines. */
  get digest(): string | null {
    return this.#file.digest;
  }

  /** A line of the new side, by its number from 1. */
  line(number: number): string {
    return (this.#read ??= textReader(decodeForDisplay(this.#file).newLines))(number - 1);
  }

  image(side: "old" | "new"): ImageContent | undefined {
    return /\.svg$/i.test(this.#file.path) ? svgImage(this.#file[`${side}Lines`]) : this.#file.images?.[side];
  }

  /** Keeps whole files out of `--json`, and out of all that is saved. */
  toJSON(): undefined {
    return undefined;
  }
}

export function sourceOf(file: FileDiff): FileSource | undefined {
  return file.opaque === "sensitive" ? undefined : new FileSource(file);
}

/** Gives the files of a saved Change their sources again. `diffs` must be between the same two trees. */
export function attachSources(
  files: readonly { path: string; excluded: boolean; source?: FileSource }[],
  diffs: readonly FileDiff[],
): void {
  const byPath = new Map(diffs.map((diff) => [diff.path, diff]));
  for (const file of files) {
    const diff = byPath.get(file.path);
    file.source = diff && !file.excluded ? sourceOf(diff) : undefined;
  }
}
