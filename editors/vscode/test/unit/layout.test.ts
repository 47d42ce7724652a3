import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Block, Edge } from '../../src/protocol';
import { columnOf, labelledSteps, stepsInView, toColumns } from '../../webview/chart-layout';
import { BOX, layOut, MOST_BLOCKS, partOf, type Point } from '../../webview/graph-layout';

test('a long shader keeps its one spike and its one spill', () => {
  const lines = Array.from({ length: 10_000 }, (_, line) => ({
    line,
    vgprs: line === 7001 ? 90 : 5,
    sgprs: 2,
    spills: line === 33,
  }));
  const columns = toColumns(lines, 300);
  assert.equal(columns.length, 300);
  assert.deepEqual(
    columns.filter(({ vgprs }) => vgprs === 90).map(({ line }) => line),
    [7001],
  );
  assert.equal(columns[columnOf(columns, 7001)]?.vgprs, 90);
  assert.deepEqual(
    columns.filter(({ spills }) => spills),
    [columns[columnOf(columns, 33)]],
  );
  assert.equal(toColumns(lines.slice(0, 20), 300).length, 20);
});

test('the chart shows the steps up to the one that fits, and labels those with room', () => {
  const steps = [24, 28, 32, 64, 128].map((maxVgprs, index) => ({ maxVgprs, waves: 10 - index }));
  assert.deepEqual(
    [3, 28, 33, 500].map((peak) => stepsInView(steps, peak).length),
    [1, 2, 4, 5],
  );
  assert.deepEqual(
    [...labelledSteps(steps, 8)].map(({ maxVgprs }) => maxVgprs),
    [128, 64, 32, 24],
  );
});

/** Builds the graph of structured control flow, as NIR has it. */
class Program {
  readonly blocks: Block[] = [];
  readonly edges: Edge[] = [];
  private breaks: number[][] = [];

  /** Returns the last block of a list, unless the list ends in a break. */
  list(from: number[], kind: Edge['kind'], depth: number, random: () => number): number[] {
    let block = this.block(from, kind);
    while (depth > 0 && random() < 0.6) {
      if (random() < 0.7) {
        const sides = (['then', 'else'] as const).flatMap((side) => this.list([block], side, depth - 1, random));
        block = this.block(sides, 'next');
      } else {
        const header = this.blocks.length;
        this.breaks.push([]);
        this.connect(this.list([block], 'next', depth - 1, random), header, 'back');
        block = this.block(this.breaks.pop() ?? [], 'exit');
      }
    }
    return random() < 0.3 && this.breaks.at(-1)?.push(block) ? [] : [block];
  }

  block(from: number[], kind: Edge['kind']): number {
    const start = { line: this.blocks.length, character: 0 };
    const loopDepth = this.breaks.length;
    this.blocks.push({ name: '', range: { start, end: start }, instructions: 0, loopDepth, divergentBranch: false });
    this.connect(from, start.line, kind);
    return start.line;
  }

  private connect(sources: number[], to: number, kind: Edge['kind']): void {
    this.edges.push(...sources.map((from) => ({ from, to, kind, divergent: false })));
  }
}

/** The points along a line, one for each pixel. */
function along(points: Point[]): Point[] {
  return points.slice(1).flatMap((end, index) => {
    const start = points[index] ?? end;
    const length = Math.hypot(end.x - start.x, end.y - start.y);
    return Array.from({ length }, (_, step) => ({
      x: start.x + ((end.x - start.x) * step) / length,
      y: start.y + ((end.y - start.y) * step) / length,
    }));
  });
}

function isWithin({ x, y }: Point, box: Point, margin: number): boolean {
  return x > box.x - margin && x < box.x + BOX.width + margin && y > box.y - margin && y < box.y + BOX.height + margin;
}

test('the sides of an if stand next to each other', () => {
  const program = new Program();
  const branch = [program.block([], 'next')];
  program.block([program.block(branch, 'then'), program.block(branch, 'else')], 'next');
  const [top, then, otherwise, merge] = layOut(program).boxes;
  assert.ok(top && then && otherwise && merge);
  assert.deepEqual([otherwise.y, merge.x], [then.y, top.x]);
  assert.ok(otherwise.x > then.x + BOX.width && merge.y > then.y + BOX.height);
});

test('an edge joins its blocks, and runs through none, along no other edge and not out of the picture', () => {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
  for (let round = 0; round < 60; round++) {
    const program = new Program();
    program.list([], 'next', 3, random);
    const { boxes, routes, width, height } = layOut(program);
    const owners = new Map<string, number>();
    program.edges.forEach(({ from, to }, edge) => {
      const corners = routes[edge] ?? [];
      const touches = (point?: Point, box?: Point) => point && box && isWithin(point, box, 1);
      assert.ok(touches(corners[0], boxes[from]) && touches(corners.at(-1), boxes[to]), `round ${round}`);
      const shared = new Map<number, number>();
      for (const point of along(corners)) {
        assert.ok(point.x > 0 && point.x < width && point.y > 0 && point.y < height, `round ${round}`);
        assert.ok(!boxes.some((box) => isWithin(point, box, -1)), `round ${round}: through a block`);
        const pixel = `${Math.round(point.x)} ${Math.round(point.y)}`;
        const owner = owners.get(pixel) ?? edge;
        owners.set(pixel, owner);
        shared.set(owner, (shared.get(owner) ?? 0) + Number(owner !== edge));
      }
      assert.ok(Math.max(...shared.values()) < 20, `round ${round}: along another edge`);
    });
  }
});

test('a function of 10,000 blocks is laid out in parts', () => {
  const program = new Program();
  while (program.blocks.length < 10_000) {
    program.block(program.blocks.length > 0 ? [program.blocks.length - 1] : [], 'next');
  }
  const { boxes, routes } = layOut(partOf(program, 3 * MOST_BLOCKS));
  assert.deepEqual([boxes.length, routes.length], [MOST_BLOCKS, MOST_BLOCKS - 1]);
});
