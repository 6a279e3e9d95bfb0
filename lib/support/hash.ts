const BASE64URL = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/**
 * Two 32-bit multiplicative hashes over UTF-16 code units. Notes store its output, so it must never change
 * (docs/reference/formats.md). node:crypto is no substitute: a hook hashes every line of a file, and every prefix of some.
 */
export class Hasher {
  // The state is kept as signed integers, which V8 stores without allocating.
  private low = 0x811c9dc5 | 0;
  private high = 0x9e3779b9 | 0;

  addText(text: string): this {
    // A hook ends before V8 optimises this loop, so it keeps to local variables.
    const { imul } = Math;
    let { low, high } = this;
    for (let index = 0, { length } = text; index < length; index++) {
      const unit = text.charCodeAt(index);
      low = imul(low ^ unit, 0x01000193);
      high = imul(high ^ unit, 0x85ebca6b | 0);
      high ^= high >>> 15;
    }
    this.low = low;
    this.high = high;
    return this;
  }

  /** 36 bits, as 6 base64url characters. */
  short(): string {
    return base64url(this.low >>> 14, 3) + base64url(this.high >>> 14, 3);
  }

  /** 48 bits, as 12 hex digits. */
  hex(): string {
    return [this.low, this.high].map((half) => (half >>> 8).toString(16).padStart(6, "0")).join("");
  }
}

export function base64url(value: number, digits: number): string {
  let text = "";
  for (let shift = 6 * (digits - 1); shift >= 0; shift -= 6) text += BASE64URL.charAt((value >>> shift) & 63);
  return text;
}

export function fromBase64url(text: string): number {
  let value = 0;
  for (const digit of text) value = value * 64 + BASE64URL.indexOf(digit);
  return value;
}

/** A deterministic id: the same parts always give the same 12 hex digits. */
export function hashId(...parts: readonly string[]): string {
  return new Hasher().addText(parts.join("\0")).hex();
}
