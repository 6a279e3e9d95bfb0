import type { Project } from "../../../lib/git/project.js";
import { accept, skip } from "../../../lib/reflect/decide.js";
import type { Reasons } from "../../../lib/reflect/lessons/reasons.js";
import { TARGETS } from "../../../lib/reflect/memory/target.js";
import type { Offer } from "../../../lib/reflect/offers.js";
import type { Choice } from "../../../lib/reflect/plan.js";
import { changesOf, previewOf, type Preview } from "../../../lib/reflect/preview.js";
import { codeOf, messageOf } from "../../../lib/support/errors.js";
import { escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import { acceptedLines, previewLines } from "./lines.js";
import { openTerminal, say, type Terminal } from "./terminal.js";

type Decision = "accepted" | "discarded" | "later" | "quit";

interface Dialog extends Pick<Context, "colors">, Pick<Terminal, "ask"> {
  project: Project;
  reasons: Reasons;
}

/** Null when the user leaves it as it is. */
async function edited({ ask }: Dialog, { rule, name }: Preview): Promise<Choice | null> {
  const text = await ask(
    `${rule ? "The rule, in your words" : "The skill's name"} (↑ to edit it): `,
    rule ?? name ?? "",
  );
  if (!text) return null;
  return rule ? { rule: text } : { name: text };
}

async function rerouted({ ask }: Dialog, offer: Offer): Promise<Choice | null> {
  const targets = offer.kind === "lesson" ? TARGETS : { project: ".claude/skills/", global: "~/.claude/skills/" };
  say(Object.entries(targets).map(([name, about]) => `  ${name.padEnd(14)} ${about}`));
  const text = await ask(offer.kind === "lesson" ? "Where to? For two, join them with +: " : "Where to? ");
  return text ? { to: text.split(/\s*\+\s*/) } : null;
}

/** False when it cannot be written, which leaves the user to reroute it. */
async function tryAccept({ project, colors }: Dialog, offer: Offer, choice: Choice): Promise<boolean> {
  try {
    const done = await accept(project, offer.id, choice);
    const changes = changesOf(project, done);
    const undoable = changes.some(({ diff }) => diff !== "");
    say([...acceptedLines(changes, []), ...(undoable ? [colors.dim("ccr reflect undo takes it back.")] : [])]);
    return true;
  } catch (error) {
    if (!codeOf(error)) throw error;
    say([colors.red(escapeControls(messageOf(error)))]);
    return false;
  }
}

async function decide(dialog: Dialog, offer: Offer): Promise<Decision> {
  const { project, reasons, colors, ask } = dialog;
  const canReplace = offer.kind === "lesson" && (offer.repeats ?? offer.contradicts) !== null;
  const question = `[a]ccept, [e]dit, [r]eroute, ${canReplace ? "re[p]lace the old rule, " : ""}[s]kip, [l]ater, [q]uit? `;
  let choice: Choice = {};
  let preview = previewOf(project, offer, reasons);
  const change = (wish: Choice | null): void => {
    if (!wish) return;
    const next = previewOf(project, offer, reasons, { ...choice, ...wish });
    if (next.problem) return say([colors.red(escapeControls(next.problem))]);
    [choice, preview] = [{ ...choice, ...wish }, next];
    say(["", ...previewLines(preview, colors)]);
  };

  say(previewLines(preview, colors));
  for (;;) {
    const answer = (await ask(question))?.toLowerCase() ?? "q";
    if (/^(a|accept|y|yes)$/.test(answer)) {
      if (await tryAccept(dialog, offer, choice)) return "accepted";
    } else if (/^(s|skip)$/.test(answer)) {
      await skip(project, [offer.id]);
      say(["Discarded."]);
      return "discarded";
    } else if (/^(l|later|n|no)$/.test(answer)) return "later";
    else if (/^(q|quit)$/.test(answer)) return "quit";
    else if (/^(e|edit)$/.test(answer)) change(await edited(dialog, preview));
    else if (/^(r|reroute)$/.test(answer)) change(await rerouted(dialog, offer));
    else if (/^(p|replace)$/.test(answer)) change({ replace: true });
    else say(["Type one of the letters in brackets. Skip discards it, and later keeps it for the next run."]);
  }
}

/** Goes through offers with a person at a terminal. What they leave undecided stays in the queue. */
export async function runDialog(
  project: Project,
  offers: readonly Offer[],
  reasons: Reasons,
  { colors }: Context,
): Promise<void> {
  const { ask, close } = openTerminal();
  const tally = { accepted: 0, discarded: 0, later: 0 };
  try {
    for (const [index, offer] of offers.entries()) {
      say(["", colors.dim(`${index + 1} of ${offers.length}`)]);
      const decision = await decide({ project, reasons, colors, ask }, offer);
      if (decision === "quit") break;
      tally[decision]++;
    }
  } finally {
    close();
  }
  const { accepted, discarded } = tally;
  say(["", `${accepted} accepted, ${discarded} discarded, ${offers.length - accepted - discarded} left for later.`]);
}
