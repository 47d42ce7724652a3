// The machine-code view, where the cursor on either side highlights the matching lines on the other.

import * as vscode from 'vscode';
import type { Services } from '../follower';
import type { ShaderParams } from '../protocol';
import { Listing } from '../text/listing';
import { TextView } from './text-view';

const KEY = 'code';

export class MachineCodeView {
  private readonly view: TextView<'machineCode'>;
  private listing: Listing | undefined;
  private readonly linked = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('nirAnalyzer.linkedLineBackground'),
    overviewRulerColor: new vscode.ThemeColor('editorOverviewRuler.rangeHighlightForeground'),
  });

  constructor(private readonly services: Services) {
    const link = () => {
      this.link();
    };
    this.view = new TextView(services, 'machineCode', 'NIR machine code', (code, file) => {
      this.listing = new Listing(code, file);
      // An edit that leaves the code as it was can still move the lines that it came from.
      link();
      return this.listing.text;
    });
    this.view.follower.code = services.context.workspaceState.get(KEY, 'preferred');
    services.context.subscriptions.push(
      this.linked,
      services.source.onDidChange(link),
      vscode.window.onDidChangeVisibleTextEditors(link),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (this.view.owns(textEditor.document) && textEditor === vscode.window.activeTextEditor) {
          link();
        }
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (this.view.owns(document)) {
          link();
        }
      }),
    );
  }

  /** A code lens names its shader; a menu passes the file's URI, and the palette nothing. */
  async show(argument?: ShaderParams | vscode.Uri): Promise<void> {
    if (argument && 'textDocument' in argument) {
      const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(argument.textDocument.uri));
      await this.services.source.jumpTo(argument.position?.line ?? 0, document);
    }
    await this.view.show();
  }

  async switchCode(): Promise<void> {
    const { follower } = this.view;
    follower.code = follower.code === 'ours' ? 'preferred' : 'ours';
    follower.refresh();
    await this.services.context.workspaceState.update(KEY, follower.code);
    await this.view.show();
  }

  private link(): void {
    const { editors, follower } = this.view;
    const { place } = this.services.source;
    const listing = editors.length > 0 && follower.isCurrent ? this.listing : undefined;
    const leader = editors.find((editor) => editor === vscode.window.activeTextEditor);
    const lines = (leader && listing?.linesOf(leader.selection.active.line)) ?? [];
    const line = leader ? lines[0] : place?.line;
    const rows = line === undefined ? [] : (listing?.rowsOf(line) ?? []);

    for (const editor of vscode.window.visibleTextEditors) {
      if (this.view.owns(editor.document)) {
        this.highlight(editor, rows, !leader);
      } else if (editor.document.languageId === 'nir') {
        this.highlight(editor, editor.document === place?.document ? lines : [], true);
      }
    }
  }

  private highlight(editor: vscode.TextEditor, lines: number[], reveal: boolean): void {
    const ranges = lines.map((line) => new vscode.Range(line, 0, line, 0));
    editor.setDecorations(this.linked, ranges);
    if (reveal && ranges[0]) {
      editor.revealRange(ranges[0], vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }
}
