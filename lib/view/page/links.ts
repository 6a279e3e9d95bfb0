import type { DiffLine } from "../../change/change.js";
import type { Connection } from "../../connections/types.js";
import { groupBy } from "../../support/collections.js";
import { namesIn, pairsOf } from "../wording.js";
import type { FileLink, LineLink, Places } from "./places.js";

/** A row of the connection table. */
export interface LinkRow {
  from: FileLink;
  to: FileLink;
  label: string;
  weak: boolean;
  basis: string;
  pairs: { symbol: string; use: LineLink; declaration: LineLink }[];
}

/** A connection as seen from one of its files. */
export interface Relation {
  outgoing: boolean;
  label: string;
  weak: boolean;
  symbols: string[];
  other: FileLink;
}

interface End {
  link: LinkRow;
  outgoing: boolean;
  symbol: string;
  here: LineLink;
  there: LineLink;
}

function relationsOf(ends: readonly End[]): Relation[] {
  const relations = [...groupBy(ends, ({ link }) => link).values()].map((same) => {
    const { link, outgoing, there } = same[0];
    const symbols = namesIn(same);
    return { outgoing, label: link.label, weak: link.weak, symbols, other: there };
  });
  const rank = ({ weak, symbols }: Relation): number => (weak ? 2 : Number(symbols.length === 0));
  return relations.sort((a, b) => Number(b.outgoing) - Number(a.outgoing) || rank(a) - rank(b));
}

/** The connections of a change, by table row, by file and by line. */
export class Links {
  readonly rows: LinkRow[];
  private readonly byFile: Map<string, End[]>;
  private readonly byLine: Map<DiffLine | undefined, End[]>;

  constructor(connections: readonly Connection[], places: Places) {
    this.rows = connections.map((connection) => ({
      from: places.fileLink(connection.from),
      to: places.fileLink(connection.to),
      label: connection.label,
      weak: connection.basis === "naming",
      basis: connection.basis,
      pairs: pairsOf(connection).map(([use, declaration]) => ({
        symbol: use.symbol || declaration.symbol,
        use: places.lineLink(use),
        declaration: places.lineLink(declaration),
      })),
    }));
    const ends = this.rows.flatMap((link) =>
      link.pairs.flatMap(({ symbol, use, declaration }) => [
        { link, symbol, outgoing: true, here: use, there: declaration },
        { link, symbol, outgoing: false, here: declaration, there: use },
      ]),
    );
    this.byFile = groupBy(ends, ({ here }) => here.path);
    this.byLine = groupBy(ends, ({ here }) => here.row);
  }

  ofFile(path: string): Relation[] {
    return relationsOf(this.byFile.get(path) ?? []);
  }

  ofLines(lines: readonly DiffLine[]): Relation[] {
    return relationsOf(lines.flatMap((line) => this.byLine.get(line) ?? []));
  }
}
