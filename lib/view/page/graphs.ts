import type { Connection } from "../../connections/types.js";
import { unique } from "../../support/collections.js";
import type { ChangeIndex, FileLink } from "../change-index.js";
import { COMPACT, diagramOf, FULL, type Diagram, type DiagramNode } from "../graph/diagram.js";
import type { Positioned } from "../graph/layout.js";

interface Node extends Positioned<DiagramNode> {
  /** Where it leads: a file's section, or the list of a folder's files. */
  target: string | null;
  status: string;
  members: FileLink[];
}

interface GraphView extends Diagram {
  id: string;
  nodes: Node[];
  folders: Node[];
  /** The file statuses and edge styles that occur in it. */
  legend: string[];
}

function graphOf(id: string, diagram: Diagram, lookup: ChangeIndex): GraphView {
  const nodes = diagram.nodes.map((box, index) => {
    const file = box.files.length === 1 ? lookup.file(box.path) : undefined;
    return {
      ...box,
      target: file ? lookup.fileLink(file.path).id : `${id}-folder-${index + 1}`,
      status: file?.status ?? "folder",
      members: box.files.map((path) => lookup.fileLink(path)),
    };
  });
  const legend = unique([
    ...nodes.map(({ status }) => status).sort(),
    ...diagram.edges.flatMap(({ weak }) => (weak ? "weak" : [])),
  ]);
  return { ...diagram, id, nodes, legend, folders: nodes.filter(({ status }) => status === "folder") };
}

/** The overview for the top of the page, and the graph that goes with the table. */
export function graphsOf(connections: readonly Connection[], lookup: ChangeIndex): Record<string, GraphView> {
  if (connections.length === 0) return {};
  return {
    overview: graphOf("overview", diagramOf(connections, COMPACT), lookup),
    full: graphOf("graph", diagramOf(connections, FULL), lookup),
  };
}
