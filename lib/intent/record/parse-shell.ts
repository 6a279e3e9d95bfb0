/**
 * Splits a shell command into simple commands. It has to cope with whatever an agent types, here-documents and
 * nested substitutions included, quickly enough for a hook; the small parsers on npm know neither.
 */

export interface ShellWord {
  text: string;
  /** False when the shell would expand a variable or a command in it. */
  literal: boolean;
}

export interface SimpleCommand {
  words: ShellWord[];
  /** Files that output is redirected to. */
  outputs: ShellWord[];
  /** The text of its here-documents. */
  input: string;
  /** The operators between it and the next command, such as "&&", "|" or ");\n". */
  next: string;
  /** It is inside a `$(…)`. */
  nested: boolean;
}

const MAX_DEPTH = 20;
const REDIRECTION = /\d?(?:<<<|<<-?|[<>]&|>>|>\||[<>])|&>>?/y;

class Parser {
  readonly commands: SimpleCommand[] = [];
  private at = 0;
  private hereDocuments: { end: string; command: SimpleCommand }[] = [];

  private readonly escape: string;
  private readonly separators: string;

  constructor(
    private readonly source: string,
    private readonly isPowerShell: boolean,
  ) {
    this.escape = isPowerShell ? "`" : "\\";
    this.separators = isPowerShell ? ";&|()\n{}" : ";&|()\n";
  }

  /** Reads to the end or, inside a substitution, to its closing parenthesis. */
  list(depth: number): void {
    const newCommand = (): SimpleCommand => ({ words: [], outputs: [], input: "", next: "", nested: depth > 0 });
    let command = newCommand();
    let last: SimpleCommand | undefined;
    const finish = (): void => {
      if (command.words.length + command.outputs.length > 0) this.commands.push((last = command));
      command = newCommand();
    };
    for (let open = 0; this.at < this.source.length;) {
      const character = this.source.charAt(this.at);
      REDIRECTION.lastIndex = this.at;
      const operator = REDIRECTION.exec(this.source)?.[0];
      if (operator) this.redirection(operator, command, depth);
      else if (character === " " || character === "\t" || character === "\r") this.at++;
      else if (this.source.startsWith(`${this.escape}\n`, this.at)) this.at += 2;
      else if (character === "#") this.until("\n", 0);
      else if (this.separators.includes(character)) {
        this.at++;
        finish();
        if (last) last.next += character;
        if (character === "\n") this.readHereDocuments();
        if (character === "(") open++;
        if (character === ")" && --open < 0 && depth > 0) return;
      } else command.words.push(this.word(depth));
    }
    finish();
  }

  /** Reads up to `end` or the end of the source, then skips `past` characters. */
  private until(end: string, past = end.length): string {
    const found = this.source.indexOf(end, this.at);
    const text = this.source.slice(this.at, found < 0 ? undefined : found);
    this.at += text.length + past;
    return text;
  }

  private redirection(operator: string, command: SimpleCommand, depth: number): void {
    this.at += operator.length;
    while (this.source[this.at] === " ") this.at++;
    const target = this.word(depth);
    if (/^\d?<<-?$/.test(operator)) this.hereDocuments.push({ end: target.text, command });
    else if (operator.includes(">") && !operator.endsWith("&")) command.outputs.push(target);
  }

  private readHereDocuments(): void {
    for (const { end, command } of this.hereDocuments.splice(0)) {
      while (this.at < this.source.length) {
        const line = this.until("\n");
        if (line.trim() === end) break;
        command.input += `${line}\n`;
      }
    }
  }

  private word(depth: number): ShellWord {
    const word = { text: "", literal: true };
    for (let quoted = false; this.at < this.source.length;) {
      const character = this.source.charAt(this.at);
      if (!quoted && (" \t\r<>".includes(character) || this.separators.includes(character))) break;
      const next = this.source.charAt(++this.at);
      if (this.isPowerShell && !quoted && character === "@" && (next === "'" || next === '"')) {
        // A here-string ends at the start of a line.
        this.at++;
        const text = this.until(`\n${next}@`);
        word.text += text.trim();
        word.literal &&= next === "'" || !text.includes("$");
      } else if (character === '"') quoted = !quoted;
      else if (character === "'" && !quoted) {
        word.text += this.until("'");
        // PowerShell doubles a quote to escape it.
        if (this.isPowerShell && this.source[this.at] === "'") word.text += "'";
      } else if (character === this.escape && (!quoted || this.isPowerShell || '$`"\\\n'.includes(next))) {
        this.at++;
        if (next !== "\n") word.text += next;
      } else if (character === "`") {
        this.until("`");
        word.literal = false;
      } else if (character === "$" && (/[\w({@*#?!$]/.test(next) || (next === "'" && !quoted))) {
        word.literal = false;
        if (next === "(" && depth < MAX_DEPTH) {
          this.at++;
          this.list(depth + 1);
        }
      } else word.text += character;
    }
    return word;
  }
}

export function parseShell(source: string, dialect?: "powershell"): SimpleCommand[] {
  const parser = new Parser(source, dialect === "powershell");
  parser.list(0);
  return parser.commands;
}
