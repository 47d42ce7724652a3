// The geometry of the pressure chart.

import type { LinePressure, OccupancyStep } from '../src/protocol';

/** A run of lines drawn as one, with the worst of each figure. `line` is where it has the most VGPRs. */
export interface Column extends LinePressure {
  lastLine: number;
}

/** Merges neighbours until there are at most `limit` columns, so that no spike or spill is lost. */
export function toColumns(lines: LinePressure[], limit: number): Column[] {
  const columns: Column[] = [];
  const scale = Math.min(1, Math.max(1, limit) / lines.length);
  lines.forEach((entry, index) => {
    const column = (columns[Math.floor(index * scale)] ??= { ...entry, lastLine: entry.line });
    if (entry.vgprs > column.vgprs) {
      column.vgprs = entry.vgprs;
      column.line = entry.line;
    }
    column.sgprs = Math.max(column.sgprs, entry.sgprs);
    column.spills ||= entry.spills;
    column.lastLine = entry.line;
  });
  return columns;
}

/** The index of the column that holds the line or comes next after it; -1 past the end. */
export function columnOf(columns: Column[], line: number): number {
  return columns.findIndex((column) => column.lastLine >= line);
}

/** The steps that the shader passes, and the one that it fits under. */
export function stepsInView(steps: OccupancyStep[], peak: number): OccupancyStep[] {
  const fitting = steps.findIndex((step) => step.maxVgprs >= peak);
  return fitting < 0 ? steps : steps.slice(0, fitting + 1);
}

/** Those steps whose labels have room, from the top down. */
export function labelledSteps(steps: OccupancyStep[], leastDistance: number): Set<OccupancyStep> {
  const labelled = new Set<OccupancyStep>();
  let above = Infinity;
  for (const step of steps.toReversed()) {
    if (above - step.maxVgprs >= leastDistance) {
      labelled.add(step);
      above = step.maxVgprs;
    }
  }
  return labelled;
}
