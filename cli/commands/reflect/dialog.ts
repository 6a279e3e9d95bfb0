import { createInterface } from "node:readline";
import type { Project } from "../../../lib/git/project.js";
import { accept, skip } from "../../../lib/reflect/accept-or-skip.js";
import type { ReasonsByEntry } from "../../../lib/reflect/lessons/reasons.js";
import { MEMORY_TARGETS } from "../../../lib/reflect/memory/target.js";
import type { Offer } from "../../../lib/reflect/offers.js";
import type { AcceptOptions } from "../../../lib/reflect/plan.js";
import { previewOf, type OfferPreview } from "../../../lib/reflect/preview.js";
import { codeOf, messageOf } from "../../../lib/support/errors.js";
import { escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import { writeOut } from "../../stdout.js";
import { acceptedLines, previewLines } from "./format.js";

type Decision = "accepted" | "discarded" | "later" | "quit";

interface Dialog extends Pick<Context, "colors"> {
  project: Project;
  reasons: ReasonsByEntry;
  /** Returns null once the input has ended. The up arrow puts `draft` into the line. */
  ask: (question: string, draft?: string) => Promise<string | null>;
}

function printLines(lines: readonly string[]): void {
  writeOut(lines.map((line) => `${line}\n`).join(""));
}

/** Returns null when the user enters nothing. */
async function askForWording({ ask }: Dialog, { rule, name }: OfferPreview): Promise<AcceptOptions | null> {
  const subject = rule ? "The rule, in your words" : "The skill's name";
  const text = await ask(`${subject} (↑ to edit it): `, rule ?? name ?? "");
  if (!text) return null;
  return rule ? { rule: text } : { name: text };
}

async function askForTarget({ ask }: Dialog, offer: Offer): Promise<AcceptOptions | null> {
  const targets =
    offer.kind === "lesson" ? MEMORY_TARGETS : { project: ".claude/skills/", global: "~/.claude/skills/" };
  printLines(Object.entries(targets).map(([name, about]) => `  ${name.padEnd(14)} ${about}`));
  const text = await ask(offer.kind === "lesson" ? "Where to? For two, join them with +: " : "Where to? ");
  return text ? { to: text.split(/\s*\+\s*/) } : null;
}

/** Returns false when the offer cannot be written, so that the user can choose another target. */
async function tryAccept({ project, colors }: Dialog, offer: Offer, choice: AcceptOptions): Promise<boolean> {
  try {
    const { changes } = await accept(project, offer.id, choice);
    const undoable = changes.some(({ diff }) => diff !== "");
    printLines([...acceptedLines(changes, []), ...(undoable ? [colors.dim("ccr reflect undo takes it back.")] : [])]);
    return true;
  } catch (error) {
    if (!codeOf(error)) throw error;
    printLines([colors.red(escapeControls(messageOf(error)))]);
    return false;
  }
}

async function askAboutOffer(dialog: Dialog, offer: Offer): Promise<Decision> {
  const { project, reasons, colors, ask } = dialog;
  const canReplace = offer.kind === "lesson" && (offer.repeats ?? offer.contradicts) !== null;
  const question = `[a]ccept, [e]dit, [r]eroute, ${canReplace ? "re[p]lace the old rule, " : ""}[s]kip, [l]ater, [q]uit? `;
  let choice: AcceptOptions = {};
  let preview = previewOf(project, offer, reasons);
  const updateChoice = (update: AcceptOptions | null): void => {
    if (!update) return;
    const next = previewOf(project, offer, reasons, { ...choice, ...update });
    if (next.problem) return printLines([colors.red(escapeControls(next.problem))]);
    [choice, preview] = [{ ...choice, ...update }, next];
    printLines(["", ...previewLines(preview, colors)]);
  };

  printLines(previewLines(preview, colors));
  for (;;) {
    const answer = (await ask(question))?.toLowerCase() ?? "q";
    if (/^(a|accept|y|yes)$/.test(answer)) {
      if (await tryAccept(dialog, offer, choice)) return "accepted";
    } else if (/^(s|skip)$/.test(answer)) {
      await skip(project, [offer.id]);
      printLines(["Discarded."]);
      return "discarded";
    } else if (/^(l|later|n|no)$/.test(answer)) return "later";
    else if (/^(q|quit)$/.test(answer)) return "quit";
    else if (/^(e|edit)$/.test(answer)) updateChoice(await askForWording(dialog, preview));
    else if (/^(r|reroute)$/.test(answer)) updateChoice(await askForTarget(dialog, offer));
    else if (/^(p|replace)$/.test(answer)) updateChoice({ replace: true });
    else printLines(["Type one of the letters in brackets. Skip discards it, and later keeps it for the next run."]);
  }
}

/** Asks the user about each offer at a terminal. Undecided lessons stay in the queue. */
export async function runDialog(setup: Omit<Dialog, "ask">, offers: readonly Offer[]): Promise<void> {
  const history: string[] = [];
  const terminal = createInterface({ input: process.stdin, output: process.stdout, history });
  // Unlike `question`, the iterator keeps lines that were typed ahead.
  const lines: AsyncIterator<string, undefined> = terminal[Symbol.asyncIterator]();
  let isOpen = true;
  terminal.on("close", () => (isOpen = false));
  const ask: Dialog["ask"] = async (question, draft) => {
    history.splice(0, history.length, ...(draft ? [draft] : []));
    terminal.setPrompt(question);
    if (isOpen) terminal.prompt();
    return (await lines.next()).value?.trim() ?? null;
  };

  const counts = { accepted: 0, discarded: 0, later: 0 };
  try {
    for (const [index, offer] of offers.entries()) {
      printLines(["", setup.colors.dim(`${index + 1} of ${offers.length}`)]);
      const decision = await askAboutOffer({ ...setup, ask }, offer);
      if (decision === "quit") break;
      counts[decision]++;
    }
  } finally {
    terminal.close();
  }
  const { accepted, discarded } = counts;
  const left = offers.length - accepted - discarded;
  printLines(["", `${accepted} accepted, ${discarded} discarded, ${left} left for later.`]);
}
