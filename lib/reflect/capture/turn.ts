import type { Step } from "../../agents/claude/conversation.js";
import type { Relayed } from "../../events/relay.js";
import type { Project } from "../../git/project.js";
import { unique } from "../../support/collections.js";
import { pathBelow, realPath } from "../../support/file-paths.js";
import { REFLECT_LIMITS } from "../limits.js";
import { itemOf, type Item } from "../queue/item.js";

/** What the agent has done since the person last spoke, which is what their next words may correct. */
export interface Turn {
  files: string[];
  entries: string[];
  skill: string | null;
}

export function newTurn(skill: string | null = null): Turn {
  return { files: [], entries: [], skill };
}

function withLatest(list: readonly string[], added: readonly string[]): string[] {
  return unique([...list, ...added]).slice(-REFLECT_LIMITS.itemFiles);
}

function filesAt({ root }: Project, path: string | null): string[] {
  const file = path && pathBelow(root, realPath(path));
  return file ? [file] : [];
}

/** Takes a session's next step into `turn`, and returns the item that the step is, if it is one. */
export function follow(project: Project, session: string, turn: Turn, step: Step | Relayed): Item | null {
  const { timeMs } = step;
  switch (step.kind) {
    case "prompt": {
      const key = `${session} ${step.id ?? timeMs}`;
      const item = itemOf(project, { ...turn, source: "prompt", key, text: step.text, timeMs, session });
      const command = /^\/([\w:-]+)(?:\s|$)/.exec(step.text)?.[1];
      // One correction of a skill's work is often followed by another.
      Object.assign(turn, newTurn(command ?? (item?.type ? turn.skill : null)));
      return item;
    }
    case "rejection": {
      const about = { session, skill: turn.skill, files: filesAt(project, step.path) };
      return itemOf(project, { ...about, source: "rejection", key: step.id, text: step.text, timeMs });
    }
    case "entry":
      turn.files = withLatest(turn.files, [step.file]);
      turn.entries = withLatest(turn.entries, [step.id]);
      return null;
    case "edit":
      turn.files = withLatest(turn.files, filesAt(project, step.path));
      return null;
    case "skill":
      turn.skill = step.name;
      return null;
    case "command":
      return null;
  }
}
