// Gives the NIR language to logs and pasted text that start like a dump.

import * as vscode from 'vscode';
import { LINES_SEARCHED, looksLikeDump } from './text/dump';

export function recogniseDumps(context: vscode.ExtensionContext, onNir: () => void): void {
  // If the user takes the language away from one of these, that stands.
  const onceNir = new WeakSet<vscode.TextDocument>();

  function inspect(document: vscode.TextDocument): void {
    if (document.languageId === 'nir') {
      onceNir.add(document);
      onNir();
    } else if (!onceNir.has(document) && isUnclaimed(document)) {
      if (looksLikeDump(document.getText(new vscode.Range(0, 0, LINES_SEARCHED, 0)))) {
        void vscode.languages.setTextDocumentLanguage(document, 'nir');
      }
    }
  }

  vscode.workspace.textDocuments.forEach(inspect);
  context.subscriptions.push(
    vscode.workspace.onDidOpenTextDocument(inspect),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      inspect(document);
    }),
  );
}

function isUnclaimed({ languageId, uri }: vscode.TextDocument): boolean {
  return ['plaintext', 'log'].includes(languageId) && uri.scheme !== 'output';
}

export async function treatAsNir(): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (document) {
    await vscode.languages.setTextDocumentLanguage(document, 'nir');
  }
}
