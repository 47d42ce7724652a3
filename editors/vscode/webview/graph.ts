// The control-flow page: the blocks of one function, with divergent branches marked.

import type { Block, ControlFlow, Edge } from '../src/protocol';
import { count, html, svg } from './dom';
import { BOX, layOut, type Point } from './graph-layout';
import { connect, jumpTo } from './host';

const ORIGIN = { x: 0, y: 0 };
/** The server's name for a block without a `block` line. */
const UNNAMED = '(unnamed)';

connect<ControlFlow>({
  draw(graph, main) {
    const { width, height, boxes, routes } = layOut(graph);
    const drawing = svg('svg', { class: 'graph', width, height });
    const nodes = graph.blocks.map((block, index) => drawBlock(block, boxes[index] ?? ORIGIN));
    const edges = graph.edges.map((edge, index) => drawEdge(edge, routes[index] ?? []));
    for (const element of [...edges, ...nodes]) {
      drawing.append(element);
    }
    main.replaceChildren(heading(graph), drawing);

    let current: SVGElement | undefined;
    return (line) => {
      const next = nodes[graph.blocks.findLastIndex(({ range }) => range.start.line <= line)];
      if (next !== current) {
        current?.classList.remove('current');
        current = next;
        current?.classList.add('current');
        current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
      }
    };
  },
});

function heading(graph: ControlFlow): HTMLElement {
  const divergent = graph.blocks.filter((block) => block.divergentBranch).length;
  return html(
    'p',
    {},
    html('strong', {}, graph.function),
    html('span', { class: 'quiet' }, ` ${count(graph.blocks.length, 'block')} · `),
    html('span', { class: divergent > 0 ? 'divergent' : 'quiet' }, `${divergent} with a divergent branch`),
  );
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

function drawEdge({ kind, divergent }: Edge, route: Point[]): SVGElement {
  const tip = route.at(-1) ?? ORIGIN;
  const edge = svg(
    'g',
    { class: divergent ? 'edge divergent' : 'edge' },
    svg('polyline', { points: route.map(({ x, y }) => `${x},${y}`).join(' ') }),
    svg('path', { d: `M${tip.x} ${tip.y}l-3.5 -6h7z` }),
  );
  if (kind === 'then' || kind === 'else') {
    edge.append(svg('text', { x: tip.x + 7, y: tip.y - 3 }, kind));
  }
  return edge;
}
