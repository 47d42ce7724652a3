import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Block, Edge } from '../../src/protocol';
import { columnOf, labelledSteps, stepsInView, toColumns } from '../../webview/chart-layout';
import { BOX, layOut, type Point } from '../../webview/graph-layout';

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

function crosses(a: Point, b: Point, box: Point): boolean {
  const across = Math.max(a.x, b.x) > box.x && Math.min(a.x, b.x) < box.x + BOX.width;
  return across && Math.max(a.y, b.y) > box.y && Math.min(a.y, b.y) < box.y + BOX.height;
}

test('the sides of an if stand next to each other', () => {
  const program = new Program();
  const branch = [program.block([], 'next')];
  program.block([program.block(branch, 'then'), program.block(branch, 'else')], 'next');
  const [top, then, otherwise, merge] = layOut(program).boxes;
  assert.ok(top && then && otherwise && merge);
  assert.deepEqual([then.x, otherwise.y, merge.x], [top.x, then.y, top.x]);
  assert.ok(otherwise.x > then.x + BOX.width && merge.y > then.y + BOX.height);
});

test('no block covers another, and no edge runs through a block or out of the picture', () => {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
  for (let round = 0; round < 100; round++) {
    const program = new Program();
    program.list([], 'next', 3, random);
    const { boxes, routes, width, height } = layOut(program);
    assert.equal(new Set(boxes.map(({ x, y }) => `${x} ${y}`)).size, program.blocks.length);
    for (const route of routes) {
      route.forEach((point, index) => {
        assert.ok(point.x > 0 && point.x < width && point.y > 0 && point.y < height, `round ${round}`);
        assert.ok(!boxes.some((box) => crosses(route[index - 1] ?? point, point, box)), `round ${round}`);
      });
    }
  }
});

test('a long run of branches stays two columns wide', () => {
  const program = new Program();
  let last = [program.block([], 'next')];
  while (program.blocks.length < 10_000) {
    last = [program.block([program.block(last, 'then'), program.block(last, 'else')], 'next')];
  }
  assert.equal(new Set(layOut(program).boxes.map(({ x }) => x)).size, 2);
});
