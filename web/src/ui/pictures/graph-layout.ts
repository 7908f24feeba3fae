// Places the nodes of a graph. Apart from its view, so that dagre loads only when it is needed.
import { Graph, layout } from "@dagrejs/dagre";

export interface Box {
  width: number;
  height: number;
  /** The boxes from which an arrow comes. */
  inputs: number[];
}

export interface Layout {
  width: number;
  height: number;
  centres: { x: number; y: number }[];
  arrows: { from: number; path: string }[];
}

/** A smooth path from the first point to the last, which the others pull towards themselves. */
function curve([first, ...points]: Layout["centres"]): string {
  const bends = points.map(({ x, y }, i) => {
    const next = points[i + 1];
    return next ? `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}` : `L${x},${y}`;
  });
  return `M${first.x},${first.y}${bends.join("")}`;
}

export function place(boxes: Box[], rankdir: "LR" | "TB"): Layout {
  const graph = new Graph().setDefaultEdgeLabel(() => ({}));
  graph.setGraph({ rankdir, nodesep: 16, ranksep: 30, marginx: 2, marginy: 2 });
  boxes.forEach(({ width, height, inputs }, index) => {
    graph.setNode(`${index}`, { width, height });
    for (const input of inputs) if (input < index) graph.setEdge(`${input}`, `${index}`);
  });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    centres: boxes.map((_, index) => graph.node(`${index}`)),
    arrows: graph.edges().map((edge) => ({ from: +edge.v, path: curve(graph.edge(edge).points) })),
  };
}
