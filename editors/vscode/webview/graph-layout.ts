// Places a control-flow graph with dagre, so that it reads from the top down like the text.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from '@dagrejs/dagre';
import type { ControlFlow } from '../src/protocol';

export const BOX = { width: 116, height: 36 };
const SPACING = { nodesep: 24, edgesep: 16, ranksep: 40, marginx: 16, marginy: 16 };
/** dagre takes about a millisecond for each block, and overflows the stack at a few thousand. */
export const MOST_BLOCKS = 1000;

export interface Point {
  x: number;
  y: number;
}

export const ORIGIN = { x: 0, y: 0 };

export interface Layout {
  width: number;
  height: number;
  /** The top left corner of each block. */
  boxes: Point[];
  /** The corners of each edge. */
  routes: Point[][];
}

export type Flow = Pick<ControlFlow, 'blocks' | 'edges'>;

/** As many blocks from `first` on as can be laid out, with the edges among them. */
export function partOf({ blocks, edges }: Flow, first: number): Flow {
  const moved = edges.map((edge) => ({ ...edge, from: edge.from - first, to: edge.to - first }));
  return {
    blocks: blocks.slice(first, first + MOST_BLOCKS),
    edges: moved.filter(({ from, to }) => Math.min(from, to) >= 0 && Math.max(from, to) < MOST_BLOCKS),
  };
}

/** Heavier edges are kept shorter. */
const WEIGHTS = { then: 3, else: 3, next: 2, exit: 1, back: 1 };

export function layOut({ blocks, edges }: Flow): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true }).setGraph({ ...SPACING });
  blocks.forEach((_, block) => graph.setNode(String(block), { ...BOX }));
  // Given from the top down, since dagre would choose for itself which edge of a cycle runs upwards.
  const spans = edges.map(({ from, to, kind }, index) => {
    const [upper, lower, label] = [Math.min(from, to), Math.max(from, to), { weight: WEIGHTS[kind] } as EdgeLabel];
    if (from !== to) {
      graph.setEdge(String(upper), String(lower), label, String(index));
    }
    return { upper, lower, label };
  });
  // An edge that is not drawn keeps what follows a loop, or is never reached, below the block before it.
  const reached = new Set(edges.filter(({ from, to }) => from < to).map(({ to }) => to));
  blocks.forEach(({ loopDepth }, block) => {
    if (block > 0 && (loopDepth < (blocks[block - 1]?.loopDepth ?? 0) || !reached.has(block))) {
      graph.setEdge(String(block - 1), String(block), { weight: 1 }, 'below');
    }
  });
  layout(graph, { useDynamic: false });

  // dagre's own width leaves out the edges that run beside all blocks.
  const { width: blocksWidth = 0, height = 0 } = graph.graph();
  const corners = spans.flatMap(({ label }) => label.points ?? []);
  const left = corners.reduce((least, { x }) => Math.min(least, x - SPACING.marginx), 0);
  const right = corners.reduce((most, { x }) => Math.max(most, x + SPACING.marginx), blocksWidth);
  // dagre puts the last of equal choices on the left, and `then` belongs there.
  const mirrored = ({ x = 0, y = 0 }: Partial<Point>) => ({ x: right - x, y });
  const centres = blocks.map((_, block) => mirrored(graph.node(String(block))));
  const routes = spans.map(({ upper, lower, label }) => {
    // Between its ends, dagre's route has corners in turn between the rows and in them.
    const inRows = (label.points ?? []).slice(1, -1).filter((_, index) => index % 2);
    const [start = ORIGIN, end = ORIGIN] = [centres[upper], centres[lower]];
    return upper === lower ? ownLoop(start) : [start, ...inRows.map(mirrored), end].flatMap(upright).slice(1, -1);
  });
  spreadEnds(routes.filter((_, index) => spans[index]?.upper !== spans[index]?.lower));
  return {
    width: right - left,
    height,
    boxes: centres.map(({ x, y }) => ({ x: x - BOX.width / 2, y: y - BOX.height / 2 })),
    routes: routes.map((route, index) => (edges[index]?.from === spans[index]?.upper ? route : route.toReversed())),
  };
}

/** Straight through a row, since only between the rows is a slant sure to miss all blocks. */
function upright({ x, y }: Point): Point[] {
  return [-1, 1].map((side) => ({ x, y: y + (side * BOX.height) / 2 }));
}

/** Gives the edges that meet one side of a block a place each, in the order in which they go on. */
function spreadEnds(routes: Point[][]): void {
  const sides = new Map<string, { end: Point; towards: number }[]>();
  for (const route of routes.flatMap((route) => [route, route.toReversed()])) {
    const [end = ORIGIN, next = ORIGIN] = route;
    const side = `${end.x} ${end.y}`;
    sides.set(side, [...(sides.get(side) ?? []), { end, towards: next.x }]);
  }
  for (const ends of sides.values()) {
    ends.sort((a, b) => a.towards - b.towards);
    ends.forEach(({ end }, place) => (end.x += BOX.width * ((place + 0.5) / ends.length - 0.5)));
  }
}

/** dagre's route from a block to itself does not touch the block. */
function ownLoop(centre: Point): Point[] {
  const [x, top, bottom] = [centre.x - BOX.width / 2, centre.y - BOX.height / 4, centre.y + BOX.height / 4];
  const left = x - SPACING.nodesep / 2;
  return [
    { x, y: bottom },
    { x: left, y: bottom },
    { x: left, y: top },
    { x, y: top },
  ];
}
