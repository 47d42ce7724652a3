// A page's link to the extension.

import type { Location } from '../src/protocol';
import type { FromPage, ToPage } from '../src/views/messages';

const host = acquireVsCodeApi();

function send(message: FromPage): void {
  host.postMessage(message);
}

export function jumpTo(line: number): void {
  send({ kind: 'jump', line });
}

export function open(location: Location): void {
  send({ kind: 'open', location });
}

export interface View<Result> {
  /** Fills `main`, and returns the function that marks the cursor's line in the drawing. */
  draw: (result: Result, main: HTMLElement, file: string) => (line: number) => void;
  fitsWidth?: boolean;
}

export function connect<Result>({ draw, fitsWidth }: View<Result>): void {
  const main = document.querySelector('main');
  const notice = document.querySelector('#problem');
  if (!main || !notice) {
    throw new Error('The page lacks its skeleton.');
  }
  let shown: Result | undefined;
  let file = '';
  let cursor = -1;
  let markCursor: ((line: number) => void) | undefined;

  const redraw = () => {
    if (shown === undefined) {
      main.replaceChildren();
    }
    markCursor = shown === undefined ? undefined : draw(shown, main, file);
  };

  window.addEventListener('message', ({ data }: MessageEvent<ToPage<Result>>) => {
    if (data.kind === 'cursor') {
      cursor = data.line;
      markCursor?.(cursor);
      return;
    }
    const { result, problem } = data.answer;
    const [stale, waiting] = result === undefined ? ['', 'Working…'] : ['Out of date: ', ''];
    notice.textContent = problem === undefined ? waiting : stale + problem;
    main.classList.toggle('stale', problem !== undefined);
    shown = result;
    file = data.answer.file ?? '';
    redraw();
  });
  if (fitsWidth) {
    window.addEventListener('resize', () => {
      redraw();
      markCursor?.(cursor);
    });
  }
  send({ kind: 'ready' });
}
