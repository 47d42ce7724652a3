// Keeps the answer to one request current while the user edits, moves and changes settings.

import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { LSPErrorCodes, ResponseError } from 'vscode-languageclient/node';
import { nameOf } from './files';
import type { ShaderMethod, ShaderParams, ShaderResults, TargetChoice } from './protocol';
import type { Server } from './server';
import { paramsAt, type Place, type Source } from './source';
import { messageOf } from './text/plain';
import type { Answer } from './views/messages';

const PAUSE_MS = 120;

export interface Services {
  context: vscode.ExtensionContext;
  server: Server;
  source: Source;
}

export class Follower<M extends ShaderMethod> {
  answer: Answer<ShaderResults[M]> = {};
  /** The second target of a comparison. */
  other: TargetChoice | undefined;
  /** Whose code is asked for; ours by default. */
  code: ShaderParams['code'];
  private answered: vscode.TextDocument | undefined;
  private asked: (Place & { version: number }) | undefined;
  private active = false;
  private timer: NodeJS.Timeout | undefined;
  private pending: vscode.CancellationTokenSource | undefined;

  constructor(
    private readonly services: Services,
    private readonly method: M,
    private readonly onAnswer: () => void,
  ) {
    services.context.subscriptions.push(
      services.server.onDidChange(() => {
        this.refresh();
      }),
      services.source.onDidChange(() => {
        if (!this.holdsAt(services.source.place)) {
          this.refresh();
        }
      }),
      new vscode.Disposable(() => {
        this.setActive(false);
      }),
    );
  }

  /** Whether the answer's line numbers are those of the text in the editor. */
  get isCurrent(): boolean {
    const document = this.services.source.place?.document;
    const { result, problem } = this.answer;
    return problem === undefined && document === this.answered && result?.version === document?.version;
  }

  /** A view that nobody sees asks for nothing. */
  setActive(active: boolean): void {
    if (active !== this.active) {
      this.active = active;
      this.refresh();
    }
  }

  refresh(): void {
    clearTimeout(this.timer);
    this.pending?.cancel();
    this.asked = undefined;
    if (this.active) {
      this.timer = setTimeout(() => void this.ask(), PAUSE_MS);
    }
  }

  private holdsAt(place: Place | undefined): boolean {
    if (!place || place.document !== this.asked?.document || place.document.version !== this.asked.version) {
      return false;
    }
    return place.line === this.asked.line || (this.resultAt(place) !== undefined && !!this.resultAt(this.asked));
  }

  private resultAt({ document, line }: Place): ShaderResults[M] | undefined {
    const { result } = this.answer;
    return result && document === this.answered && covers(result, line) ? result : undefined;
  }

  private async ask(): Promise<void> {
    const { server, source } = this.services;
    const place = source.place;
    if (!place) {
      this.accept(undefined, { problem: 'No NIR file is open. This view shows the shader at the cursor of one.' });
      return;
    }
    const { token } = (this.pending = new vscode.CancellationTokenSource());
    this.asked = { ...place, version: place.document.version };
    try {
      const params = { ...paramsAt(place), other: this.other, code: this.code };
      const result = await server.request(this.method, params, token);
      if (!token.isCancellationRequested) {
        this.accept(place.document, { result });
      }
    } catch (error) {
      if (token.isCancellationRequested) {
        return;
      }
      if (error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified) {
        this.refresh();
      } else {
        // Half-typed text fails all the time; a view that went blank each time would lose its place.
        this.accept(place.document, { result: this.resultAt(place), problem: messageOf(error) });
      }
    }
  }

  private accept(document: vscode.TextDocument | undefined, answer: Answer<ShaderResults[M]>): void {
    answer.file = document && nameOf(document.uri);
    if (document !== this.answered || !isDeepStrictEqual(answer, this.answer)) {
      this.answered = document;
      this.answer = answer;
      this.onAnswer();
    }
  }
}

function covers(result: ShaderResults[ShaderMethod], line: number): boolean {
  const ranges = 'shader' in result ? [result.shader] : 'blocks' in result ? result.blocks : [];
  const end = ranges.at(-1)?.range.end;
  const lastLine = end ? end.line - Number(end.character === 0) : -1;
  return (ranges[0]?.range.start.line ?? Infinity) <= line && line <= lastLine;
}
