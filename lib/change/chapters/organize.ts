import { hasPublicReason } from "../../intent/store/entry.js";
import type { Change } from "../change.js";
import { hunkLinks } from "../hunk-links.js";
import { LineKinds } from "../kinds/line-kinds.js";
import { PieceIndex } from "../piece-index.js";
import { hasText } from "../shown-entry.js";
import { chaptersOf } from "./chapters.js";
import { inReadingOrder } from "./reading-order.js";
import { subchaptersOf } from "./subchapters.js";

/** What follows from a Change's diff, reasons, symbols and connections: its chapters in reading order, and its counts. */
export function organize(change: Change): Pick<Change, "chapters" | "line_counts"> {
  const index = new PieceIndex(change);
  const kinds = new LineKinds(change.files, index);
  const links = hunkLinks(change.files, change.connections);
  // A later request builds on the earlier ones, so chapters that only goals explain would not read well in another order.
  const isConversation = change.goals.length > 0 && !change.entries.some(hasPublicReason);
  const chapters = inReadingOrder(chaptersOf(change, index, kinds), links, isConversation);
  // Where nothing has a reason, each chapter is one concern already.
  if (change.entries.some(hasText)) {
    for (const chapter of chapters) {
      const subchapters = subchaptersOf(chapter, index, change.connections);
      if (subchapters) chapter.subchapters = subchapters;
    }
  }
  return { chapters, line_counts: kinds.counts() };
}
