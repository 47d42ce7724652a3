// A window on a drawing. Dragging and the wheel pan it; Ctrl with the wheel, a pinch and the buttons zoom it.

import { select } from 'd3-selection';
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from 'd3-zoom';
import { button, html, svg } from './dom';

const STEP = 1.25;
const SCALES: [number, number] = [0.005, 4];
/** Text is hard to read below this. */
const READABLE = 0.7;

export class Viewport {
  readonly content = svg('g');
  readonly element = svg('svg', { class: 'graph' }, this.content);
  readonly buttons = html(
    'span',
    { class: 'tools' },
    button('−', this.scaleBy.bind(this, 1 / STEP), { 'aria-label': 'Zoom out', title: 'Zoom out' }),
    button('+', this.scaleBy.bind(this, STEP), { 'aria-label': 'Zoom in', title: 'Zoom in' }),
    button('100%', () => {
      this.scaleBy(1 / zoomTransform(this.element).k);
    }),
    button('Fit', this.fit.bind(this, 0)),
  );
  size = { width: 1, height: 1 };
  private readonly selection = select(this.element);
  private readonly zoom = zoom<SVGElement, unknown>()
    .scaleExtent(SCALES)
    .clickDistance(3)
    .wheelDelta(({ deltaY }: WheelEvent) => -Math.sign(deltaY) * Math.min(Math.abs(deltaY) / 100, Math.log2(STEP)))
    .filter((event: MouseEvent) => (event.type === 'wheel' ? event.ctrlKey || event.metaKey : !event.button))
    .on('zoom', ({ transform }: D3ZoomEvent<SVGElement, unknown>) => {
      this.content.setAttribute('transform', transform.toString());
    });

  constructor() {
    this.selection.call(this.zoom).on('wheel.pan', ({ deltaX, deltaY }: WheelEvent) => {
      const { k } = zoomTransform(this.element);
      this.zoom.translateBy(this.selection, -deltaX / k, -deltaY / k);
    });
  }

  /** All of a new drawing if that can be read, or else its top. */
  reset(): void {
    this.fit(READABLE);
  }

  showsAnything(): boolean {
    const [frame, all] = [this.element.getBoundingClientRect(), this.content.getBoundingClientRect()];
    return all.bottom > frame.top && all.top < frame.bottom && all.right > frame.left && all.left < frame.right;
  }

  /** Pans to a part of the drawing, unless that is in view. */
  reveal(part: SVGElement, { x, y }: { x: number; y: number }): void {
    const [frame, box] = [this.element.getBoundingClientRect(), part.getBoundingClientRect()];
    if (box.top < frame.top || box.bottom > frame.bottom || box.left < frame.left || box.right > frame.right) {
      this.zoom.translateTo(this.selection, x, y);
    }
  }

  private fit(leastScale: number): void {
    const { clientWidth, clientHeight } = this.element;
    const scale = Math.max(leastScale, Math.min(1, clientWidth / this.size.width, clientHeight / this.size.height));
    const left = (clientWidth - scale * this.size.width) / 2;
    this.zoom.transform(this.selection, zoomIdentity.translate(left, 0).scale(scale));
  }

  private scaleBy(factor: number): void {
    this.zoom.scaleBy(this.selection, factor);
  }
}
