/** Where a secret lies in a text. `end` is just past it. */
export interface SecretSpan {
  start: number;
  end: number;
}

/** Matches a sticky pattern at one position. */
export function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}
