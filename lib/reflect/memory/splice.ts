/** One replacement in a text. It holds enough to undo the change, and nothing else of the file. */
export interface Splice {
  at: number;
  removed: string;
  inserted: string;
}

export function applySplice(text: string, { at, removed, inserted }: Splice): string {
  return text.slice(0, at) + inserted + text.slice(at + removed.length);
}

export function invertSplice({ at, removed, inserted }: Splice): Splice {
  return { at, removed: inserted, inserted: removed };
}
