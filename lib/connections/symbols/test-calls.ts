import type { Node } from "../parse/language.js";
import type { TextSpan } from "../parse/lines.js";
import type { ParsedFile } from "../parse/parsed-file.js";
import { child, children, field } from "../parse/syntax.js";

/** A test or a suite that a call declares, like `it("adds", …)` or `t.Run("adds", …)`. */
export interface TestCall extends TextSpan {
  kind: "test" | "suite";
  title: string;
  titleSpan: TextSpan;
}

const spanOf = ({ startIndex, endIndex }: Node): TextSpan => ({ start: startIndex, end: endIndex });

const SUITE = /^[\w.]*?(describe|suite|context|feature)\b/i;

/** A macro outside any function, like `case!(name, …)`, makes a test of that name. */
function testMacroAt({ root, language }: ParsedFile, start: number): TestCall | null {
  const call = root.node.namedDescendantForIndex(start, start + 1)?.parent;
  const name = child(call, "token_tree")?.firstNamedChild;
  if (!call || !name || !language.calls[call.type]) return null;
  return { kind: "test", title: name.text, titleSpan: spanOf(name), ...spanOf(call) };
}

function testCallAt({ root, language, text }: ParsedFile, start: number): TestCall | null {
  let found: TestCall | null = null;
  const leaf = root.node.namedDescendantForIndex(start, start + 1);
  // In `it.each(rows)("adds", …)` the outermost call has the title.
  for (let node: Node | null | undefined = leaf?.parent; node?.startIndex === start; node = node.parent) {
    const isCall = language.calls[node.type] !== undefined;
    if (!isCall && !language.members[node.type]) break;
    const [first, second] = isCall ? children(field(node, "arguments")) : [];
    if (!first || !(second ?? field(node, "block"))) continue;
    const kind = SUITE.test(text.slice(start, first.startIndex)) ? "suite" : "test";
    const quoted = /^(["'`])([^]*)\1$/.exec(first.text)?.[2]?.replace(/\\(["'`])/g, "$1");
    // A suite may be named by the class that it tests.
    const title = quoted ?? (kind === "suite" && /^[A-Z][\w.:]*$/.test(first.text) ? first.text : "");
    if (title.trim()) found = { kind, title, titleSpan: spanOf(first), ...spanOf(node) };
  }
  return found;
}

export function findTestCalls(file: ParsedFile): TestCall[] {
  const { testCalls } = file.language;
  return [...(testCalls ? file.text.matchAll(testCalls) : [])].flatMap(({ 0: opening, index }) => {
    if (!opening.includes("!")) return testCallAt(file, index) ?? [];
    return (file.scopeAt(index).kind === "namespace" ? testMacroAt(file, index) : null) ?? [];
  });
}
