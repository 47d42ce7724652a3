// Draws VGPRs along the shader under the occupancy steps, and SGPRs below them.

import type { Pressure } from '../src/protocol';
import { type Column, columnOf, labelledSteps, stepsInView, toColumns } from './chart-layout';
import { count, html, setAttributes, svg } from './dom';
import { jumpTo } from './host';

const LEFT = 34;
const RIGHT = 62;
const TOP = 22;
const AXIS_BREAK = 34;
const LABEL_HEIGHT = 13;
const HINT = 'Click the chart to go to a line.';

interface Band {
  top: number;
  height: number;
  /** The number of registers at the top. */
  most: number;
}

function heightOf(registers: number, band: Band): number {
  return band.top + band.height * (1 - registers / Math.max(1, band.most));
}

export class Chart {
  readonly element: HTMLElement;
  private readonly columns: Column[];
  private readonly right: number;
  private readonly cursor: SVGElement;
  private readonly readout = html('p', { class: 'quiet readout' }, HINT);

  constructor(
    private readonly pressure: Pressure,
    width: number,
  ) {
    this.right = Math.max(LEFT + 60, width - RIGHT);
    this.columns = toColumns(pressure.lines, Math.floor((this.right - LEFT) / 2));
    const most = (figure: 'vgprs' | 'sgprs') => Math.max(0, ...this.columns.map((column) => column[figure]));
    const steps = stepsInView(pressure.occupancySteps, most('vgprs'));
    const ceiling = steps.at(-1)?.maxVgprs ?? 0;
    // Drawn to scale, a step far above would flatten the shader to nothing.
    const vector =
      ceiling > 2 * most('vgprs')
        ? { top: TOP + AXIS_BREAK, height: 120 - AXIS_BREAK, most: most('vgprs') }
        : { top: TOP, height: 120, most: Math.max(most('vgprs'), ceiling) };
    const scalar = { top: vector.top + vector.height + 26, height: 32, most: most('sgprs') };
    const last = scalar.most > 0 ? scalar : vector;
    const bottom = last.top + last.height;

    const [kind, scalarKind = ''] = registerKinds(pressure);
    const scalarLabel = svg('text', { x: LEFT, y: scalar.top - 8 }, `${scalarKind}s`);
    this.cursor = svg('line', { class: 'cursor', y1: TOP, y2: bottom, visibility: 'hidden' });
    const drawing = svg(
      'svg',
      { class: 'chart', width, height: bottom + 18, role: 'img', 'aria-label': 'Live registers along the shader' },
      svg('text', { x: LEFT, y: TOP - 8 }, `${kind}s`),
      this.area('vgprs', vector),
      ...(last === scalar ? [scalarLabel, this.area('sgprs', scalar)] : []),
      ...this.steps(steps, vector),
      ...this.marks(vector),
      ...this.lineNumbers(bottom + 14),
      this.cursor,
    );
    this.listen(drawing);
    this.element = html('div', {}, drawing, this.readout);
  }

  markCursor(line: number): void {
    const index = line < (this.pressure.lines[0]?.line ?? 0) ? -1 : columnOf(this.columns, line);
    const x = this.x(index + 0.5);
    setAttributes(this.cursor, { x1: x, x2: x, visibility: index < 0 ? 'hidden' : 'visible' });
  }

  private x(index: number): number {
    return LEFT + ((this.right - LEFT) * index) / Math.max(1, this.columns.length);
  }

  private area(figure: 'vgprs' | 'sgprs', band: Band): SVGElement {
    const floor = heightOf(0, band);
    const outline = this.columns.map((column, index) => `V${heightOf(column[figure], band)}H${this.x(index + 1)}`);
    return svg(
      'g',
      {},
      svg('path', { class: figure, d: `M${LEFT} ${floor}${outline.join('')}V${floor}Z` }),
      svg('text', { class: 'end', x: LEFT - 6, y: band.top + 4 }, String(band.most)),
      svg('text', { class: 'end', x: LEFT - 6, y: floor }, '0'),
    );
  }

  private steps(steps: Pressure['occupancySteps'], band: Band): SVGElement[] {
    const room = (LABEL_HEIGHT * band.most) / band.height;
    const labelled = labelledSteps(steps, room);
    return steps.map((step) => {
      const offScale = step.maxVgprs > band.most;
      const y = offScale ? TOP : heightOf(step.maxVgprs, band);
      const kind = step.waves === this.pressure.nextWave?.waves ? 'step goal' : 'step';
      const group = svg('g', { class: kind }, svg('line', { x1: LEFT, x2: this.right + 3, y1: y, y2: y }));
      if (labelled.has(step)) {
        group.append(svg('text', { x: this.right + 6, y: y + 4 }, count(step.waves, 'wave')));
        if (offScale || Math.min(step.maxVgprs, band.most - step.maxVgprs) >= room) {
          group.append(svg('text', { class: 'end', x: LEFT - 6, y: y + 4 }, String(step.maxVgprs)));
        }
      }
      if (offScale) {
        group.append(svg('text', { class: 'end', x: LEFT - 7, y: TOP + AXIS_BREAK / 2 + 4 }, '⋮'));
      }
      return group;
    });
  }

  private marks(band: Band): SVGElement[] {
    const y = heightOf(0, band) + 3;
    const spills = this.columns.map(({ spills }, index) =>
      spills ? `M${this.x(index)} ${y}H${this.x(index + 1)}` : '',
    );
    const marks = [svg('path', { class: 'spills', d: spills.join('') })];
    const { peak } = this.pressure;
    if (peak) {
      const cx = this.x(columnOf(this.columns, peak.line) + 0.5);
      marks.push(svg('circle', { class: 'peak', cx, cy: heightOf(peak.vgprs, band), r: 4 }));
    }
    return marks;
  }

  private lineNumbers(y: number): SVGElement[] {
    const stride = Math.ceil(this.columns.length / Math.max(1, Math.floor((this.right - LEFT) / 90)));
    return this.columns.flatMap(({ lastLine }, index) => {
      const label = `${index === 0 ? 'line ' : ''}${lastLine + 1}`;
      return index % stride === 0 ? [svg('text', { class: 'middle', x: this.x(index + 0.5), y }, label)] : [];
    });
  }

  private listen(drawing: SVGElement): void {
    const columnAt = ({ clientX }: MouseEvent) => {
      const share = (clientX - drawing.getBoundingClientRect().left - LEFT) / (this.right - LEFT);
      return this.columns[Math.floor(share * this.columns.length)];
    };
    drawing.addEventListener('mousemove', (event) => {
      const column = columnAt(event);
      this.readout.textContent = column ? describe(column, registerKinds(this.pressure)) : HINT;
    });
    drawing.addEventListener('mouseleave', () => {
      this.readout.textContent = HINT;
    });
    drawing.addEventListener('click', (event) => {
      const column = columnAt(event);
      if (column) {
        jumpTo(column.line);
      }
    });
  }
}

type Kinds = [vector: string, scalar?: string];

export function registerKinds({ figures }: Pressure): Kinds {
  if (figures.divergentComponents !== undefined) {
    return ['divergent component', 'uniform component'];
  }
  return figures.gprs === undefined ? ['VGPR', 'SGPR'] : ['GPR'];
}

function describe({ line, vgprs, sgprs, spills }: Column, [kind, scalarKind]: Kinds): string {
  const scalar = scalarKind ? `, ${count(sgprs, scalarKind)}` : '';
  return `Line ${line + 1}: ${count(vgprs, kind)}${scalar}${spills ? ', spills' : ''}`;
}
