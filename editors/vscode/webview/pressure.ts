// The pressure page: the chart, what limits occupancy, and the values live at the peak.

import type { LiveValue, Pressure } from '../src/protocol';
import { Chart, registerKinds } from './chart';
import { count, html } from './dom';
import { connect, jumpTo } from './host';

const MOST_VALUES = 500;
const FULLEST_CHANNEL = 'A GPR has four channels. The table has the fullest one, which decides the count.';

connect<Pressure>({
  fitsWidth: true,
  draw(pressure, main) {
    const chart = new Chart(pressure, main.clientWidth);
    main.replaceChildren(html('p', { class: 'quiet' }, pressure.summary), chart.element, ...describePeak(pressure));
    return chart.markCursor.bind(chart);
  },
});

function describePeak(pressure: Pressure): HTMLElement[] {
  const { peak, occupancy } = pressure;
  if (!peak) {
    return [];
  }
  const [kind, scalarKind] = registerKinds(pressure);
  const sizes = (values: LiveValue[]) => {
    const sum = (figure: 'vgprs' | 'sgprs') => values.reduce((total, value) => total + value[figure], 0);
    const sums = scalarKind ? [sum('vgprs'), sum('sgprs')] : [sum('vgprs')];
    return sums.map((registers) => html('td', {}, registers > 0 ? String(registers) : ''));
  };
  const valueRow = (value: LiveValue) =>
    html(
      'tr',
      {},
      html('td', { class: 'code' }, link(value.name, value.range.start.line)),
      ...sizes([value]),
      html('td', { class: 'code' }, value.register ?? ''),
      html('td', {}, String(value.range.start.line + 1)),
      html('td', {}, count(value.length, 'instruction')),
    );
  const sumRow = (name: string, values: LiveValue[]) => html('tr', {}, html('th', {}, name), ...sizes(values));

  // The peak is one of VGPRs, and descriptors that live throughout would crowd those out.
  const live = peak.live.toSorted((a, b) => Number(a.vgprs === 0) - Number(b.vgprs === 0));
  const leftOut = live.slice(MOST_VALUES);
  const files = registerKinds(pressure).map((name) => `${name}s`);
  const headings = ['Live at the peak', ...files, 'Written to', 'From line', 'Live over'];
  return [
    html(
      'p',
      { id: 'peak' },
      `The peak is ${count(peak.vgprs, kind)} at `,
      link(`line ${peak.line + 1}`, peak.line),
      '.',
    ),
    html('p', {}, occupancy?.explanation ?? (scalarKind ? '' : FULLEST_CHANNEL)),
    html(
      'table',
      {},
      html('tr', {}, ...headings.map((text) => html('th', {}, text))),
      ...live.slice(0, MOST_VALUES).map(valueRow),
      ...(leftOut.length > 0 ? [sumRow(`${leftOut.length} more`, leftOut)] : []),
      sumRow('Total', live),
    ),
  ];
}

function link(text: string, line: number): HTMLElement {
  const button = html('button', {}, text);
  button.addEventListener('click', () => {
    jumpTo(line);
  });
  return button;
}
