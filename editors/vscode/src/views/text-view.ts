// A read-only editor beside the source that shows the answer to one request. Its first line says what it shows and
// whether that is out of date, and stays at the top while the rest scrolls.

import * as vscode from 'vscode';
import { VirtualFiles } from '../files';
import { Follower, type Services } from '../follower';
import type { Compiled, ShaderResults } from '../protocol';
import { oneLine } from '../text/plain';
import type { Answer } from './messages';

export class TextView<M extends 'machineCode' | 'compareTargets'> {
  readonly follower: Follower<M>;
  private readonly uri: vscode.Uri;
  private text = '; Working…\n';
  private shown: Answer<Compiled> = {};

  /** The manifest gives the language to documents with this title. */
  constructor(
    private readonly services: Services,
    method: M,
    title: string,
    layOut: (result: ShaderResults[M], file: string) => string,
  ) {
    const { context } = services;
    this.uri = vscode.Uri.from({ scheme: `nir-analyzer-${method.toLowerCase()}`, path: `/${title}` });
    const files = new VirtualFiles(context, this.uri.scheme, () => this.text);
    this.follower = new Follower(services, method, () => {
      const { result, problem, file = '' } = this.follower.answer;
      const notice = problem === undefined ? '' : `; ${result ? 'OUT OF DATE: ' : ''}${oneLine(problem)} `;
      this.text = notice + (result ? layOut(result, file) : '');
      if (!isSameShader(this.shown, this.follower.answer)) {
        this.scrollToTop();
      }
      this.shown = this.follower.answer;
      files.reload([this.uri]);
    });
    const followIfVisible = () => {
      this.follower.setActive(this.editors.length > 0);
    };
    context.subscriptions.push(
      vscode.languages.registerDocumentSymbolProvider({ scheme: this.uri.scheme }, { provideDocumentSymbols: heading }),
      vscode.window.onDidChangeVisibleTextEditors(followIfVisible),
    );
    followIfVisible();
  }

  get editors(): vscode.TextEditor[] {
    return vscode.window.visibleTextEditors.filter(({ document }) => this.owns(document));
  }

  owns(document: vscode.TextDocument): boolean {
    return document.uri.scheme === this.uri.scheme;
  }

  async show(): Promise<void> {
    const viewColumn = this.editors[0]?.viewColumn ?? this.services.source.columnBeside;
    await vscode.window.showTextDocument(this.uri, { viewColumn, preserveFocus: true, preview: false });
  }

  scrollToTop(): void {
    for (const editor of this.editors) {
      editor.revealRange(new vscode.Range(0, 0, 0, 0));
    }
  }
}

/** An edit can move a shader, but it is the cursor that goes to another. */
function isSameShader(before: Answer<Compiled>, now: Answer<Compiled>): boolean {
  const start = ({ result }: Answer<Compiled>) => result?.shader.range.start.line;
  return before.file === now.file && (before.result?.version !== now.result?.version || start(before) === start(now));
}

/** Sticky scroll keeps the first line of a symbol in view, unless the symbol ends on the document's last line. */
function heading(document: vscode.TextDocument): vscode.DocumentSymbol[] {
  const { text, range } = document.lineAt(0);
  const all = range.with({ end: document.lineAt(Math.max(document.lineCount - 2, 0)).range.end });
  return [new vscode.DocumentSymbol(text.replace(/^; /, ''), '', vscode.SymbolKind.Module, all, range)];
}
