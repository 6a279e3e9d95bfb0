import { groupBy, unique } from "../support/collections.js";
import type { HunkLink } from "./hunk-links.js";

interface Subject {
  name: string;
  file: string;
}

/** "Router" for "Router.add". A shared name may hold dots of its own. */
function topLevelOf({ symbol, weak }: HunkLink): string {
  return (weak ? symbol : symbol.split(".")[0]) ?? "";
}

/** The top-level symbols that the most files use. Where all use one member of it, that member says more. */
function subjectsOf(links: readonly HunkLink[]): Subject[] {
  const onlyWeak = links.every(({ weak }) => weak);
  const named = links.filter(({ symbol, weak }) => symbol !== "" && weak === onlyWeak);
  return [...groupBy(named, topLevelOf)]
    .map(([top, uses]) => {
      const [{ symbol, cause }] = uses;
      const isOneMember = symbol.split(".").length === 2 && uses.every((use) => use.symbol === symbol);
      const users = unique(uses.map(({ effect }) => effect.file)).length;
      return { name: isOneMember ? symbol : top, file: cause.file, users };
    })
    .sort((a, b) => b.users - a.users);
}

/** A title for each group of links. No two are the same: namesakes go by their files, and what is left by number. */
export function distinctTitles(groups: readonly (readonly HunkLink[])[]): string[] {
  const subjects = groups.map(subjectsOf);
  const byName = groupBy(
    subjects.flatMap(([first]) => first ?? []),
    ({ name }) => name,
  );
  const counts = new Map<string, number>();
  return subjects.map(([first, second], index) => {
    const hasNamesake = first && byName.get(first.name)?.some(({ file }) => file !== first.file);
    const rest = hasNamesake ? ` in ${first.file}` : second ? ` and ${second.name}` : "";
    const title = `Around ${first?.name ?? groups[index]?.[0]?.cause.file}${rest}`;
    const count = (counts.get(title) ?? 0) + 1;
    counts.set(title, count);
    return count === 1 ? title : `${title}, part ${count}`;
  });
}
