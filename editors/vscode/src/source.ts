// The place in NIR that the user was at last. Every view shows the shader at that place.

import * as vscode from 'vscode';
import { hasTab } from './files';
import type { Location, ShaderParams } from './protocol';

const KEY = 'source';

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
  /** The place from before a reload. Its document may not be NIR yet. */
  private hidden: Place | undefined;
  private column = vscode.ViewColumn.One;

  constructor(private readonly context: vscode.ExtensionContext) {
    const { window, workspace } = vscode;
    const findPlace = this.findPlace.bind(this);
    context.subscriptions.push(
      this.changed,
      window.onDidChangeActiveTextEditor(findPlace),
      window.onDidChangeVisibleTextEditors(findPlace),
      window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor === window.activeTextEditor || textEditor.document === this.place?.document) {
          this.follow(textEditor);
        }
      }),
      // A change of language closes the document and opens it again.
      workspace.onDidOpenTextDocument(findPlace),
      workspace.onDidCloseTextDocument((document) => {
        if (document === this.place?.document) {
          this.moveTo(undefined);
        }
      }),
      window.tabGroups.onDidChangeTabs(({ closed }) => {
        // A document can outlive its last tab by minutes.
        if (closed.length > 0 && this.place && !hasTab(this.place.document.uri)) {
          this.moveTo(undefined);
        }
        findPlace();
      }),
      workspace.onDidChangeTextDocument(({ document }) => {
        if (document === this.place?.document) {
          this.changed.fire();
        }
      }),
    );
    void this.restore();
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

  /** After a reload, a view may be in front of the tab that it shows. */
  private async restore(): Promise<void> {
    const last = this.context.workspaceState.get<{ uri: string; line: number }>(KEY);
    this.findPlace();
    if (last && !this.place && hasTab(last.uri)) {
      const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(last.uri));
      this.hidden = { document, line: last.line };
      this.findPlace();
    }
  }

  private findPlace(): void {
    const { activeTextEditor, visibleTextEditors } = vscode.window;
    const editors = [activeTextEditor, ...(this.place ? [] : visibleTextEditors)];
    this.follow(editors.find((editor) => editor?.document.languageId === 'nir' && hasTab(editor.document.uri)));
    if (!this.place && this.hidden?.document.languageId === 'nir' && hasTab(this.hidden.document.uri)) {
      this.moveTo(this.hidden);
    }
    if (this.place) {
      this.hidden = undefined;
      void this.context.workspaceState.update(KEY, { uri: this.place.document.uri.toString(), line: this.place.line });
    }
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
