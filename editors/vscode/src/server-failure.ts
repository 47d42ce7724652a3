// Tells the user once that the server is not running, and keeps unchecked files from looking clean.

import * as vscode from 'vscode';
import { SECTION, type Server, settings } from './server';
import { withoutLinks } from './text/plain';

const SETTING = 'server.path';

export function reportFailures(context: vscode.ExtensionContext, server: Server): void {
  const diagnostics = vscode.languages.createDiagnosticCollection(`${SECTION} server`);

  function markDocuments(): void {
    diagnostics.clear();
    if (server.problem !== undefined) {
      const message = `This file is not checked. ${server.problem} Run "NIR: Restart Server".`;
      const warning = new vscode.Diagnostic(new vscode.Range(0, 0, 1, 0), message, vscode.DiagnosticSeverity.Warning);
      const unchecked = vscode.workspace.textDocuments.filter(({ languageId }) => languageId === 'nir');
      diagnostics.set(unchecked.map(({ uri }) => [uri, [warning]]));
    }
  }

  let told: string | undefined;
  context.subscriptions.push(
    diagnostics,
    vscode.workspace.onDidOpenTextDocument(markDocuments),
    vscode.workspace.onDidCloseTextDocument(markDocuments),
    server.onDidChange(() => {
      if (server.problem !== told) {
        told = server.problem;
        markDocuments();
        void offerHelp(server);
      }
    }),
  );
}

export async function offerHelp(server: Server): Promise<void> {
  if (server.problem === undefined) {
    return;
  }
  const actions: Record<string, () => unknown> = {
    'Restart Server': server.restart.bind(server),
    'Open Settings': openSetting,
    'Show Output': server.output.show.bind(server.output),
  };
  const choice = await vscode.window.showErrorMessage(withoutLinks(server.problem), ...Object.keys(actions));
  await actions[choice ?? '']?.();
}

/** On the tab whose value counts. In a remote window, the user's tab does not list a machine's settings. */
async function openSetting(): Promise<void> {
  const own = vscode.env.remoteName === undefined ? 'Global' : 'Remote';
  const tab = settings().inspect(SETTING)?.workspaceValue === undefined ? own : 'Workspace';
  await vscode.commands.executeCommand(`workbench.action.open${tab}Settings`, { query: `${SECTION}.${SETTING}` });
}
