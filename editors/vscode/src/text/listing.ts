// Lays machine code out as text, and links its rows with the lines of the source.

import type { Compiled, Instruction, MachineCode } from '../protocol';
import { oneLine } from './plain';

const WIDEST_ALIGNED = 52;
const FIGURES_PER_ROW = 2;

export function describeTarget({ target, wave }: Pick<Compiled, 'target' | 'wave'>): string {
  return `${target} wave${wave}`;
}

export function describeShader({ shader }: Compiled, file: string): string {
  return oneLine(`${file}:${shader.range.start.line + 1}, ${shader.stage} shader`);
}

export class Listing {
  private readonly rows: string[] = [];
  private readonly linesByRow = new Map<number, number[]>();
  private readonly rowsByLine = new Map<number, number[]>();

  constructor(code: MachineCode, file: string) {
    const maker = code.code === 'driver' ? "the driver's" : "nir-analyzer's";
    this.add(`; ${describeShader(code, file)}: ${maker} code`);
    const figures = code.summary.split(' · ');
    for (let first = 0; first < figures.length; first += FIGURES_PER_ROW) {
      this.add(`; ${figures.slice(first, first + FIGURES_PER_ROW).join(', ')}`);
    }
    for (const { line, reason } of code.unsupported) {
      this.add(`; Not compiled${line === null ? '' : `, line ${line + 1}`}: ${reason}`, line === null ? [] : [line]);
    }
    this.add('');
    const widest = code.instructions.reduce((width, { text }) => Math.max(width, text.length), 0);
    for (const instruction of code.instructions) {
      const { label, text, lines } = instruction;
      if (label !== null) {
        this.add(`${label}:`);
      }
      this.add(`  ${text.padEnd(Math.min(widest, WIDEST_ALIGNED))}${comment(instruction)}`.trimEnd(), lines);
    }
  }

  get text(): string {
    return this.rows.join('\n') + '\n';
  }

  linesOf(row: number): number[] {
    return this.linesByRow.get(row) ?? [];
  }

  rowsOf(line: number): number[] {
    return this.rowsByLine.get(line) ?? [];
  }

  private add(text: string, lines: number[] = []): void {
    const row = this.rows.push(oneLine(text)) - 1;
    this.linesByRow.set(row, lines);
    for (const line of lines) {
      const rows = this.rowsOf(line);
      rows.push(row);
      this.rowsByLine.set(line, rows);
    }
  }
}

const DOUBTS: Record<string, string> = { probably: ' ; line uncertain', untraced: ' ; not traced' };

/** The driver's encodings are in the log, so its instructions get their live registers instead. */
function comment({ bytes, trace, liveVgprs, liveSgprs }: Instruction): string {
  if (trace !== undefined) {
    return ` ; ${liveVgprs ?? 0} VGPR, ${liveSgprs ?? 0} SGPR${DOUBTS[trace] ?? ''}`;
  }
  return bytes === '' ? '' : ` ; ${asWords(bytes)}`;
}

/** Little-endian words, as the drivers' disassembly shows them. */
function asWords(bytes: string): string {
  const words = bytes.replaceAll(' ', '').match(/.{1,8}/g) ?? [];
  return words.map((word) => (word.match(/../g) ?? []).reverse().join('')).join(' ');
}
