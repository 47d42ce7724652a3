// The pressure page: the chart, what limits occupancy, and the values live at the peak.

import type { LiveValue, Pressure } from '../src/protocol';
import { describeShader } from '../src/text/listing';
import { Chart, registerKinds } from './chart';
import { button, count, html } from './dom';
import { connect, jumpTo, open } from './host';

const MOST_VALUES = 500;
const FULLEST_CHANNEL = 'A GPR has four channels. The table has the fullest one, which decides the count.';

connect<Pressure>({
  fitsWidth: true,
  draw(pressure, main, file) {
    const heading = html('p', {}, html('strong', {}, describeShader(pressure, file)));
    const summary = html('p', { class: 'quiet' }, pressure.summary);
    if (!pressure.peak) {
      main.replaceChildren(heading, summary);
      return () => undefined;
    }
    const chart = new Chart(pressure, main.clientWidth);
    main.replaceChildren(heading, summary, chart.element, ...describeSources(pressure), ...describePeak(pressure));
    return chart.markCursor.bind(chart);
  },
});

function describeSources(pressure: Pressure): HTMLElement[] {
  if (!pressure.sourcePeak) {
    return [];
  }
  const { summary, warnings, shares } = pressure.sourcePeak;
  const headings = ['Computed by', ...registerKinds(pressure).map((name) => `${name}s`), ''];
  const row = (share: (typeof shares)[number]) => {
    const name = share.location ? button(share.name, open.bind(null, share.location)) : share.name;
    const text = html('td', { class: 'code quiet' }, share.text ?? '');
    return html('tr', {}, html('td', { class: 'code' }, name), ...sizeCells(pressure, [share]), text);
  };
  return [
    html('p', { id: 'source-peak' }, html('strong', {}, summary)),
    ...warnings.map((warning) => html('p', { class: 'divergent' }, `${warning}.`)),
    html('table', {}, headingRow(headings), ...shares.slice(0, MOST_VALUES).map(row)),
  ];
}

function headingRow(headings: string[]): HTMLElement {
  return html('tr', {}, ...headings.map((text) => html('th', {}, text)));
}

function sizeCells(pressure: Pressure, holders: { vgprs: number; sgprs: number }[]): HTMLElement[] {
  const sum = (figure: 'vgprs' | 'sgprs') => holders.reduce((total, holder) => total + holder[figure], 0);
  const sums = [sum('vgprs'), sum('sgprs')].slice(0, registerKinds(pressure).length);
  return sums.map((registers) => html('td', {}, registers > 0 ? String(registers) : ''));
}

function describePeak(pressure: Pressure): HTMLElement[] {
  const { peak, occupancy } = pressure;
  if (!peak) {
    return [];
  }
  const [kind, scalarKind] = registerKinds(pressure);
  const sizes = (values: LiveValue[]) => sizeCells(pressure, values);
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
      headingRow(headings),
      ...live.slice(0, MOST_VALUES).map(valueRow),
      ...(leftOut.length > 0 ? [sumRow(`${leftOut.length} more`, leftOut)] : []),
      sumRow('Total', live),
    ),
  ];
}

function link(text: string, line: number): HTMLElement {
  return button(text, jumpTo.bind(null, line));
}
