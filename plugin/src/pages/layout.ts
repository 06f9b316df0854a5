import {graphlib, layout} from '@dagrejs/dagre';
import type {Graph} from './props.js';

interface Point {
  x: number;
  y: number;
}

type Box = Point & {width: number};
type Arrow = [from: number, to: number, isDashed?: boolean];
type Layout = Omit<Graph, 'nodes'> & {nodes: Box[]};

const NODE_HEIGHT = 28;
const SETTINGS = {rankdir: 'LR', nodesep: 10, ranksep: 40, edgesep: 8, marginx: 4, marginy: 4} as const;
const MAX_REMEMBERED = 10_000;

/** Laying out graphs would be a third of a reload under `dev`, and an edit changes few of them. */
const remembered = new Map<string, Layout>();

/** A path that leaves and meets each point level. */
function toCurve(points: Point[]): string {
  const rounded = points.map(({x, y}) => ({x: Math.round(x), y: Math.round(y)}));
  return rounded
    .map(({x, y}, i) =>
      i === 0
        ? `M${x} ${y}`
        : `C${(x + rounded[i - 1]!.x) >> 1} ${rounded[i - 1]!.y} ${(x + rounded[i - 1]!.x) >> 1} ${y} ${x} ${y}`,
    )
    .join('');
}

function layOut(widths: number[], arrows: Arrow[]): Layout {
  const graph = new graphlib.Graph().setGraph({...SETTINGS});
  widths.forEach((width, i) => graph.setNode(String(i), {width, height: NODE_HEIGHT}));
  for (const [from, to, isDashed] of arrows) graph.setEdge(String(from), String(to), {isDashed});
  layout(graph);
  const size = graph.graph() as {width: number; height: number};
  return {
    width: Math.ceil(size.width),
    height: Math.ceil(size.height),
    nodes: widths.map((_, i) => {
      const {x, y, width} = graph.node(String(i)) as Box;
      return {x: Math.round(x - width / 2), y: Math.round(y - NODE_HEIGHT / 2), width};
    }),
    edges: graph.edges().map((edge: {v: string; w: string}) => {
      const {points, isDashed} = graph.edge(edge) as {points: Point[]; isDashed?: boolean};
      const [from, to] = [graph.node(edge.v) as Box, graph.node(edge.w) as Box];
      const side = Math.sign(to.x - from.x) / 2;
      return {
        isDashed,
        path: toCurve([
          {x: from.x + side * from.width, y: from.y},
          ...(points.length > 3 ? points.slice(1, -1) : []),
          {x: to.x - side * to.width, y: to.y},
        ]),
      };
    }),
  };
}

/** Places boxes of these widths from left to right. */
export function place(widths: number[], arrows: Arrow[]): Layout {
  const key = JSON.stringify([widths, arrows]);
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  return remembered.get(key) ?? remembered.set(key, layOut(widths, arrows)).get(key)!;
}
