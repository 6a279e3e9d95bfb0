import type { Connection } from "../../connections/types.js";
import { unique } from "../../support/collections.js";
import type { Placed } from "../graph/layout.js";
import { COMPACT, FULL, pictureOf, type Box, type Picture, type Scale } from "../graph/picture.js";
import type { FileLink, Places } from "./places.js";

interface Node extends Placed<Box> {
  /** Where it leads: a file's section, or the list of a folder's files. */
  target: string | null;
  status: string;
  members: FileLink[];
}

export interface GraphView extends Picture {
  id: string;
  nodes: Node[];
  folders: Node[];
  /** The marks that it uses. */
  legend: string[];
}

function graphOf(id: string, connections: readonly Connection[], scale: Scale, places: Places): GraphView {
  const picture = pictureOf(connections, scale);
  const nodes = picture.nodes.map((box, index) => {
    const file = box.files.length === 1 ? places.file(box.path) : undefined;
    return {
      ...box,
      target: file ? places.fileLink(file.path).id : `${id}-folder-${index + 1}`,
      status: file?.status ?? "folder",
      members: box.files.map((path) => places.fileLink(path)),
    };
  });
  const legend = unique([
    ...nodes.map(({ status }) => status).sort(),
    ...picture.edges.flatMap(({ weak }) => (weak ? "weak" : [])),
  ]);
  return { ...picture, id, nodes, legend, folders: nodes.filter(({ status }) => status === "folder") };
}

/** The overview for the top of the page, and the graph that goes with the table. */
export function graphsOf(connections: readonly Connection[], places: Places): Record<string, GraphView> {
  if (connections.length === 0) return {};
  return {
    overview: graphOf("overview", connections, COMPACT, places),
    full: graphOf("graph", connections, FULL, places),
  };
}
