// The time that a large page takes to load goes into its elements, and most of them may be the rows of deleted and
// generated files, which few readers open. So a run of those is one row with all its text. It can be read as it
// is, and the script makes rows of it when its card opens.
import { isPlain, type CardBody, type CardRow } from "../diff/card-body.js";

const MIN_RUN = 3;

function pack(rows: readonly CardRow[], isKept: (row: CardRow) => boolean): CardRow[] {
  const runs: [CardRow, ...CardRow[]][] = [];
  for (const row of rows) {
    const last = runs.at(-1);
    if (last && !isKept(last[0]) && !isKept(row) && last[0].kind === row.kind) last.push(row);
    else runs.push([row]);
  }
  return runs.flatMap((run) => {
    if (run.length < MIN_RUN) return run;
    return { ...run[0], id: undefined, classes: `${run[0].kind} packed`, html: run.map(({ html }) => html).join("\n") };
  });
}

/** `linked` has the ids of the rows that links lead to. They stay rows, as does any that has more than text. */
export function withPackedRows(body: CardBody, linked: ReadonlySet<string | undefined>): CardBody {
  if (!isPlain(body.file)) return body;
  const isKept = (row: CardRow): boolean =>
    linked.has(row.id) || row.classes !== row.kind || Boolean(row.label || row.move || row.replaced?.length);
  return {
    ...body,
    blocks: body.blocks.map((block) => ("rows" in block ? { rows: pack(block.rows, isKept) } : block)),
  };
}
