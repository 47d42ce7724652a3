// Shows the server's notes at the ends of lines, until their document is edited or closed.

import * as vscode from 'vscode';
import type { Note } from './protocol';

export class Notes {
  private readonly byDocument = new Map<string, Note[]>();
  private readonly plain = vscode.window.createTextEditorDecorationType({
    after: { margin: '0 0 0 2ch', color: new vscode.ThemeColor('nirAnalyzer.valueForeground') },
  });
  private readonly marked = vscode.window.createTextEditorDecorationType({
    after: { margin: '0 0 0 2ch', color: new vscode.ThemeColor('editorWarning.foreground'), fontWeight: 'bold' },
    outline: '1px solid',
    outlineColor: new vscode.ThemeColor('editorWarning.foreground'),
    overviewRulerColor: new vscode.ThemeColor('editorWarning.foreground'),
  });

  constructor(context: vscode.ExtensionContext) {
    context.subscriptions.push(
      this.plain,
      this.marked,
      vscode.window.onDidChangeVisibleTextEditors(() => {
        this.draw();
      }),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) {
          this.clear(document.uri);
        }
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        this.clear(uri);
      }),
    );
  }

  show(uri: vscode.Uri, notes: Note[]): void {
    this.byDocument.set(uri.toString(), notes);
    this.draw();
  }

  clear(uri: vscode.Uri): void {
    if (this.byDocument.delete(uri.toString())) {
      this.draw();
    }
  }

  private draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const notes = this.byDocument.get(editor.document.uri.toString()) ?? [];
      for (const type of [this.plain, this.marked]) {
        const own = notes.filter(({ marked }) => marked === (type === this.marked));
        editor.setDecorations(
          type,
          own.map((note) => decoration(editor.document, note)),
        );
      }
    }
  }
}

function decoration(document: vscode.TextDocument, { line, text, details }: Note): vscode.DecorationOptions {
  const { range, firstNonWhitespaceCharacterIndex } = document.lineAt(line);
  return {
    range: range.with(new vscode.Position(line, firstNonWhitespaceCharacterIndex)),
    renderOptions: { after: { contentText: text } },
    hoverMessage: details.length > 0 ? new vscode.MarkdownString().appendText(details.join('\n')) : [],
  };
}
