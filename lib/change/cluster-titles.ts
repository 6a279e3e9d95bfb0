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

/** A short title, and one with a path for when the short one is taken. */
function titlesFor(links: readonly HunkLink[]): { short: string; long: string } {
  const [first, second] = subjectsOf(links);
  if (first) {
    return {
      short: `Around ${first.name}${second ? ` and ${second.name}` : ""}`,
      long: `Around ${first.name} in ${first.file}`,
    };
  }
  const title = `Around ${links[0]?.cause.file}`;
  return { short: title, long: title };
}

/** A title for each group of links. No two are the same. */
export function distinctTitles(groups: readonly (readonly HunkLink[])[]): string[] {
  const choices = groups.map(titlesFor);
  const alike = groupBy(choices, ({ short }) => short);
  const counts = new Map<string, number>();
  return choices.map(({ short, long }) => {
    const title = alike.get(short)?.length === 1 ? short : long;
    const count = (counts.get(title) ?? 0) + 1;
    counts.set(title, count);
    return count === 1 ? title : `${title}, part ${count}`;
  });
}
