// A read-only editor beside the source that shows the answer to one request.

import * as vscode from 'vscode';
import { Follower, type Services } from '../follower';
import type { ShaderMethod, ShaderResults } from '../protocol';
import { oneLine } from '../text/plain';

export class TextView<M extends ShaderMethod> {
  readonly follower: Follower<M>;
  private readonly uri: vscode.Uri;
  private text = '; Working…\n';

  /** The manifest gives the language to documents with this title. */
  constructor(
    private readonly services: Services,
    method: M,
    title: string,
    layOut: (result: ShaderResults[M]) => string,
  ) {
    this.uri = vscode.Uri.from({ scheme: `nir-analyzer-${method.toLowerCase()}`, path: title });
    const changed = new vscode.EventEmitter<vscode.Uri>();
    this.follower = new Follower(services, method, () => {
      const { result, problem } = this.follower.answer;
      const notice = problem === undefined ? '' : `; ${result ? 'Out of date. ' : ''}${oneLine(problem)}\n`;
      this.text = notice + (result ? layOut(result) : '');
      changed.fire(this.uri);
    });
    const followIfVisible = () => {
      this.follower.setActive(this.editors.length > 0);
    };
    services.context.subscriptions.push(
      changed,
      vscode.workspace.registerTextDocumentContentProvider(this.uri.scheme, {
        onDidChange: changed.event,
        provideTextDocumentContent: () => this.text,
      }),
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
}
