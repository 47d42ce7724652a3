// Shows two versions of a shader in VS Code's own diff editor.

import * as vscode from 'vscode';
import type { Notes } from '../notes';
import type { Diff, Version } from '../protocol';

const SCHEME = 'nir-analyzer-diff';

export class DiffView {
  private readonly texts = new Map<string, string>();
  private shown = 0;

  constructor(
    context: vscode.ExtensionContext,
    private readonly notes: Notes,
  ) {
    context.subscriptions.push(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
    );
  }

  async show({ before, after }: Diff): Promise<void> {
    if (before.text === after.text) {
      void vscode.window.showInformationMessage('Nothing differs but the numbering.');
      return;
    }
    const title = `${before.title} ↔ ${after.title}`;
    const line = after.notes.find(({ marked }) => marked)?.line;
    const options = line === undefined ? {} : { selection: new vscode.Range(line, 0, line, 0) };
    await vscode.commands.executeCommand('vscode.diff', this.keep(before), this.keep(after), title, options);
  }

  /** The manifest gives this name a language with NIR's colours but without the server, whose hints would differ. */
  private keep({ text, notes }: Version): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${this.shown++}/NIR diff` });
    this.texts.set(uri.toString(), text);
    this.notes.show(uri, notes);
    return uri;
  }
}
