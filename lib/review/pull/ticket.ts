import type { Forge } from "../../forge/forge.js";
import { marked } from "../../forge/marks.js";
import { truncate, escapeControls } from "../../support/text.js";
import type { Finding } from "../finding.js";
import { findPosted, markOf } from "./posted.js";
import { findingText } from "./wording.js";

/** Gitea's limit is 255, and GitHub's 256. */
const TITLE_CHARS = 200;

export interface Opened {
  finding: string;
  number: number;
  url: string;
  /** False when an open issue had the finding already. */
  created: boolean;
}

/** A title is not Markdown, so it takes the space of no width itself. */
function titleOf({ title }: Finding): string {
  return truncate(escapeControls(title).replace(/[@#](?=\w)/g, "$&\u200b"), TITLE_CHARS);
}

/** An issue for each finding that has no open one. One at a time, as GitHub asks for what creates content. */
export async function openTickets(forge: Forge, findings: readonly Finding[]): Promise<Opened[]> {
  forge.requireToken("open an issue");
  const existing = findPosted(findings, await forge.ownTickets());
  const opened: Opened[] = [];
  for (const finding of findings) {
    const body = marked([markOf(finding)], findingText(finding, { withPlace: true }));
    const { number, url } = existing.get(finding) ?? (await forge.addTicket(titleOf(finding), body));
    opened.push({ finding: finding.id, number, url, created: !existing.has(finding) });
  }
  return opened;
}
