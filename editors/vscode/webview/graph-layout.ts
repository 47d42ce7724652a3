// Places a control-flow graph on a grid. Blocks come in the order of the text, which settles most of it:
// the two sides of an `if` stand next to each other, and the jumps of loops run in lanes on the left.

import type { ControlFlow, Edge } from '../src/protocol';

export const BOX = { width: 116, height: 36 };
const GAP = { x: 20, y: 30 };
const LANE = 12;
const MARGIN = 16;

export interface Point {
  x: number;
  y: number;
}

export interface Layout {
  width: number;
  height: number;
  /** The top left corner of each block. */
  boxes: Point[];
  /** The corners of each edge. */
  routes: Point[][];
}

type Graph = Pick<ControlFlow, 'blocks' | 'edges'>;

export function layOut(graph: Graph): Layout {
  const rows = assignRows(graph);
  const columns = assignColumns(graph, rows);
  const lanes = assignLanes(graph.edges.filter(isJump), rows);
  const left = MARGIN + LANE * (largest(lanes.values()) + 1);
  const box = (block: number) => ({
    x: left + (columns[block] ?? 0) * (BOX.width + GAP.x),
    y: MARGIN + (rows[block] ?? 0) * (BOX.height + GAP.y),
  });
  const boxes = graph.blocks.map((_, block) => box(block));
  const routes = graph.edges.map((edge) => {
    const [from, to] = [box(edge.from), box(edge.to)];
    return isJump(edge) ? routeAround(from, to, left - LANE * ((lanes.get(edge.to) ?? 0) + 1)) : routeDown(from, to);
  });
  return {
    width: largest(boxes.map(({ x }) => x)) + BOX.width + MARGIN,
    height: largest(boxes.map(({ y }) => y)) + BOX.height + MARGIN,
    boxes,
    routes,
  };
}

function isJump({ kind, from, to }: Edge): boolean {
  return kind === 'exit' || to <= from;
}

function largest(values: Iterable<number>): number {
  return [...values].reduce((most, value) => Math.max(most, value), -1);
}

/** Each block is below its predecessors; one that follows a loop, or has no predecessor, is below all before it. */
function assignRows({ blocks, edges }: Graph): number[] {
  const predecessors = blocks.map((): number[] => []);
  for (const { from, to } of edges.filter((edge) => edge.from < edge.to)) {
    predecessors[to]?.push(from);
  }
  const rows: number[] = [];
  let lowest = -1;
  blocks.forEach(({ loopDepth }, block) => {
    const above = largest((predecessors[block] ?? []).map((from) => rows[from] ?? 0));
    const followsLoop = loopDepth < (blocks[block - 1]?.loopDepth ?? 0);
    const row = (followsLoop || above < 0 ? lowest : above) + 1;
    rows.push(row);
    lowest = Math.max(lowest, row);
  });
  return rows;
}

/** A block holds its column for as long as its edges run down it. */
function assignColumns({ edges }: Graph, rows: number[]): number[] {
  const lastRows = [...rows];
  for (const { from, to } of edges.filter((edge) => !isJump(edge))) {
    lastRows[from] = Math.max(lastRows[from] ?? 0, (rows[to] ?? 0) - 1);
  }
  const tracks: number[] = [];
  return rows.map((row, block) => claimTrack(tracks, row, lastRows[block] ?? row));
}

/** Jumps to the same block share a lane. Those that end first get the inner lanes, so nested loops do not cross. */
function assignLanes(jumps: Edge[], rows: number[]): Map<number, number> {
  const spans = new Map<number, { first: number; last: number }>();
  for (const { from, to } of jumps) {
    const [leaves, arrives] = [(rows[from] ?? 0) + 1, rows[to] ?? 0];
    const { first, last } = spans.get(to) ?? { first: arrives, last: arrives };
    spans.set(to, { first: Math.min(first, leaves), last: Math.max(last, leaves) });
  }
  const tracks: number[] = [];
  const sorted = [...spans].sort(([, a], [, b]) => a.last - b.last || b.first - a.first);
  return new Map(sorted.map(([to, { first, last }]) => [to, claimTrack(tracks, first, last)]));
}

/** Takes the first track that is free from row `first` on. `tracks` holds the last row taken in each. */
function claimTrack(tracks: number[], first: number, last: number): number {
  const free = tracks.findIndex((taken) => taken < first);
  const track = free < 0 ? tracks.length : free;
  tracks[track] = last;
  return track;
}

function routeDown(from: Point, to: Point): Point[] {
  const [start, end] = [from.x + BOX.width / 2, to.x + BOX.width / 2];
  const turn = to.y - GAP.y / 2;
  return [
    { x: start, y: from.y + BOX.height },
    { x: start, y: turn },
    { x: end, y: turn },
    { x: end, y: to.y },
  ];
}

/** Keeps to the gaps between rows, on either side of where the other edges turn. */
function routeAround(from: Point, to: Point, lane: number): Point[] {
  const [start, end] = [from.x + BOX.width / 5, to.x + BOX.width / 5];
  const bottom = from.y + BOX.height;
  const [leaves, arrives] = [bottom + 8, to.y - 12];
  return [
    { x: start, y: bottom },
    { x: start, y: leaves },
    { x: lane, y: leaves },
    { x: lane, y: arrives },
    { x: end, y: arrives },
    { x: end, y: to.y },
  ];
}
