// Gives the NIR language to logs and pastes that have NIR in them, and remembers what the user says otherwise.

import * as vscode from 'vscode';
import { CHARACTERS_SEARCHED, hasNir } from './text/dump';

const KEY = 'isNir';

export class Recognition {
  /** The language that each document had last, or that we are giving it. Any other is the user's choice. */
  private readonly expected = new WeakMap<vscode.TextDocument, string>();
  /** An untitled document's name goes to the next one, so its choice is not stored. */
  private readonly declined = new WeakSet<vscode.TextDocument>();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly onNir: () => void,
  ) {
    context.subscriptions.push(
      // A change of language closes the document and opens it again.
      vscode.workspace.onDidOpenTextDocument(this.opened.bind(this)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        for (const { rangeOffset, text } of contentChanges) {
          this.search(document, rangeOffset, text.length);
        }
      }),
    );
    vscode.workspace.textDocuments.forEach(this.opened.bind(this));
  }

  /** By URI. */
  private get choices(): Record<string, boolean> {
    return this.context.globalState.get(KEY, {});
  }

  private opened(document: vscode.TextDocument): void {
    const before = this.expected.get(document);
    const isNir = document.languageId === 'nir';
    this.expected.set(document, document.languageId);
    if (before !== undefined && (before === 'nir') !== isNir) {
      this.remember(document, isNir);
    }
    if (isNir) {
      this.onNir();
    } else if (this.choices[document.uri.toString()] === true) {
      this.claim(document);
    } else {
      this.search(document, 0, Infinity);
    }
  }

  private remember(document: vscode.TextDocument, isNir: boolean): void {
    if (document.isUntitled) {
      this.declined.add(document);
    } else {
      void this.context.globalState.update(KEY, { ...this.choices, [document.uri.toString()]: isNir });
    }
  }

  /** Looks at the lines of a part of the text. */
  private search(document: vscode.TextDocument, offset: number, length: number): void {
    const { uri } = document;
    const isUnclaimed = ['plaintext', 'log'].includes(this.expected.get(document) ?? '') && uri.scheme !== 'output';
    if (isUnclaimed && !this.declined.has(document) && this.choices[uri.toString()] !== false) {
      const first = document.positionAt(offset).line;
      const last = document.positionAt(offset + Math.min(length, CHARACTERS_SEARCHED)).line;
      if (hasNir(document.getText(new vscode.Range(first, 0, last + 1, 0)))) {
        this.claim(document);
      }
    }
  }

  private claim(document: vscode.TextDocument): void {
    this.expected.set(document, 'nir');
    void vscode.languages.setTextDocumentLanguage(document, 'nir');
  }
}

export async function treatAsNir(): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (!document) {
    throw new Error('VS Code does not give this file to extensions. Run "NIR: Open Log from Disk".');
  }
  await vscode.languages.setTextDocumentLanguage(document, 'nir');
}
