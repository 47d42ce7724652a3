// The pressure page: the chart, what it takes to gain a wave, and the values live at the peak.

import type { LiveValue, Pressure } from '../src/protocol';
import { Chart, registerKind } from './chart';
import { count, html } from './dom';
import { connect, jumpTo } from './host';

const MOST_VALUES = 500;

connect<Pressure>({
  fitsWidth: true,
  draw(pressure, main) {
    const chart = new Chart(pressure, main.clientWidth);
    main.replaceChildren(html('p', { class: 'quiet' }, pressure.summary), chart.element, ...describePeak(pressure));
    return chart.markCursor.bind(chart);
  },
});

function describePeak(pressure: Pressure): HTMLElement[] {
  const { peak, nextWave } = pressure;
  if (!peak) {
    return [];
  }
  const advice = nextWave
    ? ` Free ${count(nextWave.vgprsToFree, 'VGPR')} to reach ${count(nextWave.waves, 'wave')}.`
    : '';
  const headings = ['Live at the peak', 'Register', 'Size', 'Live range'].map((text) => html('th', {}, text));
  const kind = registerKind(pressure);
  const rows = peak.live.slice(0, MOST_VALUES).map((value) => valueRow(value, kind));
  const leftOut = peak.live.length - MOST_VALUES;
  return [
    html(
      'p',
      { id: 'peak' },
      `The peak is ${count(peak.vgprs, kind)} at `,
      link(`line ${peak.line + 1}`, peak.line),
      '.',
      html('strong', {}, advice),
    ),
    html('table', {}, html('tr', {}, ...headings), ...rows),
    html('p', { class: 'quiet' }, leftOut > 0 ? `And ${leftOut} more with shorter ranges.` : ''),
  ];
}

function valueRow({ name, range, register, vgprs, sgprs, length }: LiveValue, kind: string): HTMLElement {
  const sizes = [vgprs > 0 && count(vgprs, kind), sgprs > 0 && count(sgprs, 'SGPR')];
  return html(
    'tr',
    {},
    html('td', { class: 'code' }, link(name, range.start.line)),
    html('td', { class: 'code' }, register ?? ''),
    html('td', {}, sizes.filter(Boolean).join(', ')),
    html('td', {}, count(length, 'line')),
  );
}

function link(text: string, line: number): HTMLElement {
  const button = html('button', {}, text);
  button.addEventListener('click', () => {
    jumpTo(line);
  });
  return button;
}
