// What the extension and its web views say to each other.

import type { Location } from '../protocol';

/** With a problem, the result is the last good one for the same shader. */
export interface Answer<Result> {
  result?: Result | undefined;
  problem?: string;
  /** The name of the file that it is about. */
  file?: string;
}

export type ToPage<Result> = { kind: 'answer'; answer: Answer<Result> } | { kind: 'cursor'; line: number };

export type FromPage = { kind: 'ready' } | { kind: 'jump'; line: number } | { kind: 'open'; location: Location };
