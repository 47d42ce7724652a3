// The place in NIR that the user was at last. Every view shows the shader at that place.

import * as vscode from 'vscode';
import type { Location, ShaderParams } from './protocol';

export interface Place {
  document: vscode.TextDocument;
  line: number;
}

export function paramsAt({ document, line }: Place): ShaderParams {
  return { textDocument: { uri: document.uri.toString() }, position: { line, character: 0 } };
}

export class Source {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the place moves or its document is edited. */
  readonly onDidChange = this.changed.event;
  place: Place | undefined;
  private column = vscode.ViewColumn.One;

  constructor(context: vscode.ExtensionContext) {
    const { window, workspace } = vscode;
    const followActiveEditor = () => {
      this.follow(window.activeTextEditor);
    };
    context.subscriptions.push(
      this.changed,
      window.onDidChangeActiveTextEditor(followActiveEditor),
      window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor === window.activeTextEditor || textEditor.document === this.place?.document) {
          this.follow(textEditor);
        }
      }),
      // A change of language closes the document and opens it again.
      workspace.onDidOpenTextDocument(followActiveEditor),
      workspace.onDidCloseTextDocument((document) => {
        if (document === this.place?.document) {
          this.moveTo(undefined);
        }
      }),
      workspace.onDidChangeTextDocument(({ document }) => {
        if (document === this.place?.document) {
          this.changed.fire();
        }
      }),
    );
    window.visibleTextEditors.forEach((editor) => {
      this.follow(editor);
    });
    followActiveEditor();
  }

  get editors(): vscode.TextEditor[] {
    return vscode.window.visibleTextEditors.filter(({ document }) => document === this.place?.document);
  }

  get columnBeside(): vscode.ViewColumn {
    const next = vscode.window.tabGroups.all.find(({ viewColumn }) => viewColumn > this.column);
    return next?.viewColumn ?? vscode.ViewColumn.Beside;
  }

  require(): Place {
    if (!this.place) {
      throw new Error('Open a NIR file first.');
    }
    return this.place;
  }

  /** Puts the cursor on the line and gives it the keyboard. */
  async jumpTo(line: number, document = this.require().document): Promise<void> {
    const text = document.lineAt(Math.min(line, document.lineCount - 1));
    const start = new vscode.Position(text.lineNumber, text.firstNonWhitespaceCharacterIndex);
    const selection = new vscode.Range(start, start);
    const shown = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
    await vscode.window.showTextDocument(document, { viewColumn: shown?.viewColumn ?? this.column, selection });
    this.moveTo({ document, line: start.line });
  }

  /** Shows a line of another file where that is visible, or else in a tab beside the NIR's. */
  async openBeside({ uri, range }: Location): Promise<void> {
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    const shown = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
    const selection = new vscode.Range(range.start.line, 0, range.start.line, 0);
    const viewColumn = shown?.viewColumn ?? this.column;
    // A preview would take the place of the log's, which the view needs.
    await vscode.window.showTextDocument(document, { viewColumn, selection, preview: false });
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (editor?.document.languageId === 'nir') {
      this.column = editor.viewColumn ?? this.column;
      this.moveTo({ document: editor.document, line: editor.selection.active.line });
    }
  }

  private moveTo(place: Place | undefined): void {
    if (!place !== !this.place) {
      void vscode.commands.executeCommand('setContext', 'nir-analyzer.hasSource', place !== undefined);
    }
    this.place = place;
    this.changed.fire();
  }
}
