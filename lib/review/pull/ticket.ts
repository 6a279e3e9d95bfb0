import type { Forge } from "../../forge/forge.js";
import { withMarkers } from "../../forge/markers.js";
import { escapeControls, truncate } from "../../support/text.js";
import type { Finding } from "../findings/finding.js";
import { findingMarker, findPosted } from "./fingerprints.js";
import { findingText } from "./wording.js";

/** Gitea's limit is 255, and GitHub's 256. */
const TITLE_CHARS = 200;

export interface OpenedTicket {
  finding: string;
  number: number;
  url: string;
  /** False when an open issue already had the finding. */
  created: boolean;
}

/** A title cannot be escaped like Markdown, so a zero-width space stops @ and # from making links. */
function titleOf({ title }: Finding): string {
  return truncate(escapeControls(title).replace(/[@#](?=\w)/g, "$&\u200b"), TITLE_CHARS);
}

/** Opens an issue for each finding that has no open one. They go one at a time, as GitHub asks for writes. */
export async function openTickets(forge: Forge, findings: readonly Finding[]): Promise<OpenedTicket[]> {
  forge.requireToken("open an issue");
  const existing = findPosted(findings, await forge.ownTickets());
  const opened: OpenedTicket[] = [];
  for (const finding of findings) {
    const body = withMarkers([findingMarker(finding)], findingText(finding, { withPlace: true }));
    const { number, url } = existing.get(finding) ?? (await forge.addTicket(titleOf(finding), body));
    opened.push({ finding: finding.id, number, url, created: !existing.has(finding) });
  }
  return opened;
}
