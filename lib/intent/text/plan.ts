import { blocksOf, joinBlocks, linesWithoutCode, type ProseBlock } from "./prose.js";

/** A heading under which a plan says why, the best first. The stems also fit "Contexte" and "Problema". */
const WHY_HEADINGS = [
  /^(?:the )?(?:[ck]ontext|probl[eè]m|why\b|motivation|background|root cause|issue\b|bug\b)/i,
  /^(?:the )?(?:goal|obje[ct]+i|purpose|aim\b)/i,
  /^(?:summary|overview|tl;dr)/i,
];
const SECTION_HEADING =
  /^(?:(?:the )?(?:[ck]ontext\w?|probl[eè]m\w?|why|motivation|background|goals?|objectives?|purpose|summary|overview|steps|changes|approach)|(?:implementation )?plan)\s*:?$/i;
const PLAN_LABEL = /^(?:\w+ )?plan\s*[:—–-]\s*|\s*[:—–-]?\s+implementation plan$|\s+[—–-]\s+plan$/i;
const MAX_LEAD_CHARS = 200;

/** Whether a prompt hands over a plan, as in "Implement the following plan:" and then a document. */
export function isPlan(prompt: string): boolean {
  const [lead = "", ...rest] = prompt.trimStart().split("\n");
  if (/^(?:#+ +(?:implementation )?plan\b|implement the following plan:\s*$)/i.test(lead)) return true;
  const announcesPlan = lead.length <= MAX_LEAD_CHARS && /\bplan\b/i.test(lead);
  return announcesPlan && /^\s*#+ /.test(rest.find((line) => line.trim() !== "") ?? "");
}

/** The blocks from `start` to the next heading that follows any text. */
function sectionAt(blocks: readonly ProseBlock[], start: number): ProseBlock[] {
  const rest = blocks.slice(start);
  const first = rest.findIndex(({ kind }) => kind !== "heading");
  const end = rest.findIndex(({ kind }, index) => kind === "heading" && index > first);
  return first < 0 ? [] : rest.slice(first, end < 0 ? undefined : end);
}

/** A plan's heading, and the section that says why. A plan with no such section gives its opening. */
export function readPlan(plan: string): { title: string | null; text: string } {
  // The line that hands the plan over is no part of it.
  const blocks = blocksOf(linesWithoutCode(isPlan(plan) ? plan.trimStart().replace(/^[^#].*/, "") : plan));
  const heading = blocks[0]?.kind === "heading" ? blocks[0].text : "";
  const title = SECTION_HEADING.test(heading) ? null : heading.replace(PLAN_LABEL, "") || null;
  const body = blocks.slice(title === null ? 0 : 1);
  for (const pattern of WHY_HEADINGS) {
    // A paragraph can carry its own label, as in "Goal: …".
    const isLabelled = ({ kind, text }: ProseBlock): boolean =>
      pattern.test(text) && (kind === "heading" || /^[^:.]{1,20}: /.test(text));
    const at = body.findIndex(isLabelled);
    const found = body[at];
    if (!found) continue;
    const text = found.kind === "heading" ? joinBlocks(sectionAt(body, at)) : found.text.replace(/^[^:]+: /, "");
    if (text) return { title, text };
  }
  const opening = body[0]?.kind === "paragraph" || title === null ? joinBlocks(sectionAt(body, 0)) : "";
  return { title, text: opening || (title ?? "") };
}
