// The control-flow page: the blocks of one function, with divergent branches marked.

import type { Block, ControlFlow, Edge } from '../src/protocol';
import { count, html, svg } from './dom';
import { BOX, type Flow, type Layout, layOut, MOST_BLOCKS, ORIGIN, partOf, type Point } from './graph-layout';
import { connect, jumpTo } from './host';
import { Viewport } from './viewport';

/** The server's name for a block without a `block` line. */
const UNNAMED = '(unnamed)';

const viewport = new Viewport();
/** Most edits leave the graph's shape as it is, and none should lose the user's zoom. */
let last: { shape: string; layout: Layout; subject: string; first: number } | undefined;

connect<ControlFlow>({
  draw(graph, main, file) {
    const subject = `${file}: ${graph.function}`;
    const partNote = html('span', { class: 'quiet' });
    main.replaceChildren(html('p', {}, viewport.buttons, ...heading(graph, subject), partNote), viewport.element);

    let [first, nodes] = [-1, [] as SVGElement[]];
    const showPartWith = (block: number) => {
      const start = block - (block % MOST_BLOCKS);
      if (start !== first) {
        first = start;
        nodes = drawPart(partOf(graph, first), subject, first);
        const isWhole = nodes.length === graph.blocks.length;
        partNote.textContent = isWhole ? '' : ` · the ${nodes.length} around the cursor are drawn`;
      }
    };
    showPartWith(last?.subject === subject && last.first < graph.blocks.length ? last.first : 0);

    let current: SVGElement | undefined;
    return (line) => {
      const block = graph.blocks.findLastIndex(({ range }) => range.start.line <= line);
      showPartWith(Math.max(block, 0));
      if (nodes[block - first] !== current) {
        current?.classList.remove('current');
        current = nodes[block - first];
        current?.classList.add('current');
        current?.dispatchEvent(new Event('reveal'));
      }
    };
  },
});

function heading(graph: ControlFlow, subject: string): HTMLElement[] {
  const divergent = graph.blocks.filter((block) => block.divergentBranch).length;
  return [
    html('strong', {}, subject),
    html('span', { class: 'quiet' }, ` ${count(graph.blocks.length, 'block')} · `),
    html('span', { class: divergent > 0 ? 'divergent' : 'quiet' }, `${divergent} with a divergent branch`),
  ];
}

/** Returns the blocks' elements. */
function drawPart(part: Flow, subject: string, first: number): SVGElement[] {
  const shape = JSON.stringify([part.blocks.map(({ loopDepth }) => loopDepth), part.edges]);
  const layout = shape === last?.shape ? last.layout : layOut(part);
  const nodes = part.blocks.map((block, index) => drawBlock(block, layout.boxes[index] ?? ORIGIN));
  const edges = part.edges.map((edge, index) => drawEdge(edge, layout.routes[index] ?? []));
  viewport.content.replaceChildren(...edges, ...nodes);
  viewport.size = layout;
  if (subject !== last?.subject || (shape !== last.shape && !viewport.showsAnything())) {
    viewport.reset();
  }
  last = { shape, layout, subject, first };
  return nodes;
}

function drawBlock({ name, range, instructions, loopDepth, divergentBranch }: Block, { x, y }: Point): SVGElement {
  const kinds = ['block', divergentBranch && 'divergent', loopDepth > 0 && 'in-loop'].filter(Boolean).join(' ');
  const line = `line ${range.start.line + 1}`;
  const node = svg(
    'g',
    { class: kinds, transform: `translate(${x} ${y})`, tabindex: 0, role: 'link' },
    svg('title', {}, `${line}, loop depth ${loopDepth}`),
    svg('rect', { ...BOX, rx: 4 }),
    svg('text', { class: 'name', x: 8, y: 15 }, name === UNNAMED ? line : name),
    svg('text', { x: 8, y: 29 }, count(instructions, 'instruction')),
    divergentBranch ? svg('text', { class: 'end divergent', x: BOX.width - 8, y: 15 }, 'div') : '',
  );
  for (const event of ['reveal', 'focus']) {
    node.addEventListener(event, () => {
      viewport.reveal(node, { x: x + BOX.width / 2, y: y + BOX.height / 2 });
    });
  }
  node.addEventListener('click', () => {
    jumpTo(range.start.line);
  });
  node.addEventListener('keydown', ({ key }) => {
    if (key === 'Enter') {
      jumpTo(range.start.line);
    }
  });
  return node;
}

function drawEdge({ kind, divergent }: Edge, points: Point[]): SVGElement {
  const [before = ORIGIN, tip = ORIGIN] = points.slice(-2);
  const [start = ORIGIN, next = ORIGIN] = points;
  const label = { class: 'middle', x: (start.x + next.x) / 2, y: (start.y + next.y) / 2 + 3 };
  const degrees = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  return svg(
    'g',
    { class: divergent ? 'edge divergent' : 'edge' },
    svg('polyline', { points: points.map(({ x, y }) => `${x},${y}`).join(' ') }),
    svg('path', { d: 'M0 0l-7 -3.5v7z', transform: `translate(${tip.x} ${tip.y}) rotate(${degrees})` }),
    kind === 'then' || kind === 'else' ? svg('text', label, kind) : '',
  );
}
