import { analyse } from "../../lib/connections/analyse.js";
import { contentOfText } from "../../lib/diff/content.js";
import { diffFile } from "../../lib/diff/files.js";
import { pathRules } from "../../lib/config/path-rules.js";

/** The lines of one side. A line that starts with `+` or `-` is on one side only, and the sign is no part of it. */
function sideOf(patch: string, sign: "+" | "-") {
  const lines = patch.split("\n").map((line) => line.replace(/^ *([+-])(?!-) ?/, "$1"));
  const kept = lines.filter((line) => !line.startsWith(sign === "+" ? "-" : "+"));
  return kept.map((line) => (line.startsWith(sign) ? line.slice(1) : line)).join("\n");
}

function treeOf(texts: Map<string, string>, reads: string[]) {
  return {
    list: () => [...texts.keys()],
    read(paths) {
      reads.push(...paths);
      return new Map(paths.filter((path) => texts.has(path)).map((path) => [path, { text: texts.get(path) }]));
    },
    async search(words, endings, mayRead) {
      const searched = [...texts].filter(([path]) => mayRead(path) && endings.some((ending) => path.endsWith(ending)));
      return searched.filter(([, text]) => words.some((word) => text.includes(word))).map(([path]) => path);
    },
  };
}

/**
 * Analyses a project given as patches by path. A path may read "+ added.ts", "- deleted.ts" or "old.ts > new.ts".
 * A file with no marked line and no mark on its path is unchanged.
 */
export async function analysed(project: Record<string, string>, partChars?: number) {
  const [files, texts, warnings, reads] = [[], new Map(), [], []];
  for (const [key, patch] of Object.entries(project)) {
    const [, mark, oldPath = null, path] = /^(?:([+-]) |(.+) > )?(.+)$/.exec(key);
    const [before, after] = [sideOf(patch, "-"), sideOf(patch, "+")];
    if (mark !== "-") texts.set(path, after);
    if (!mark && !oldPath && before === after) continue;
    const status = oldPath ? "renamed" : ({ "+": "added", "-": "deleted" }[mark] ?? "modified");
    const [oldContent, newContent] = [
      mark === "+" ? null : contentOfText(before),
      mark === "-" ? null : contentOfText(after),
    ];
    files.push(diffFile({ path, oldPath, status }, oldContent, newContent));
  }
  const analysis = await analyse(
    {
      files,
      tree: treeOf(texts, reads),
      rules: pathRules(),
      warn: (text) => warnings.push(text),
    },
    partChars,
  );
  return { ...analysis, warnings, reads };
}

/** Each connection as "from label to: first symbol", with the files' names only. */
export async function edges(project: Record<string, string>) {
  const { connections, warnings } = await analysed(project);
  const name = (path) => path.split("/").at(-1);
  return [
    ...connections.map(({ from, label, to, evidence }) => `${name(from)} ${label} ${name(to)}: ${evidence[0].symbol}`),
    ...warnings,
  ];
}
