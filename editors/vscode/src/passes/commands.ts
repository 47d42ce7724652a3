// The commands for pass logs. Lenses and the tree name a place; the palette means the cursor.

import * as vscode from 'vscode';
import { fileNameOf } from '../files';
import type { Services } from '../follower';
import type { Notes } from '../notes';
import type { ShaderParams, WhichPass } from '../protocol';
import { paramsAt } from '../source';
import { withoutLinks } from '../text/plain';
import { DiffView } from './diff-view';
import { PassTree } from './tree';

const MESSAGE_MS = 8000;

type Argument = (ShaderParams & { which?: WhichPass }) | vscode.Uri;

export function passCommands(services: Services, notes: Notes): Record<string, (argument?: Argument) => Promise<void>> {
  const { context, server, source } = services;
  const diffs = new DiffView(context, notes);
  const tree = new PassTree(services);

  /** Only the members that the server reads, since an item of the tree has many more. */
  function placeOf(argument?: Argument): ShaderParams {
    if (argument && 'textDocument' in argument) {
      return { textDocument: argument.textDocument, position: argument.position };
    }
    return paramsAt(source.require());
  }

  /** Without `which`, to the place itself. */
  async function goTo(place: ShaderParams, which?: WhichPass): Promise<void> {
    const found = which && (await server.request('findPass', { ...place, which }));
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse((found ?? place.textDocument).uri));
    await source.jumpTo((found?.range.start ?? place.position)?.line ?? 0, document);
    if (found) {
      vscode.window.setStatusBarMessage(withoutLinks(found.message), MESSAGE_MS);
    }
  }

  async function showDiff(place: ShaderParams, against?: ShaderParams): Promise<void> {
    const diff = await server.request('diff', { ...place, against });
    await diffs.show(
      diff,
      [against ?? place, place].map(({ textDocument }) => fileNameOf(textDocument.uri)),
    );
  }

  async function compareShaders(): Promise<void> {
    const place = placeOf();
    const others = vscode.window.visibleTextEditors.filter(
      (editor) => editor.document.languageId === 'nir' && editor !== vscode.window.activeTextEditor,
    );
    const [older] = others;
    if (!older || others.length > 1) {
      throw new Error('Show the older shader in one other editor, beside this one.');
    }
    const against = paramsAt({ document: older.document, line: older.selection.active.line });
    await showDiff(place, against);
  }

  async function findMiscompile(argument?: Argument): Promise<void> {
    const place = placeOf(argument);
    // A search that was stopped has verdicts too.
    const outcome = await server.longRequest('Comparing passes', 'verify', place).finally(() => {
      tree.refresh();
    });
    if (!outcome) {
      return;
    }
    void vscode.window.showInformationMessage(withoutLinks(outcome.message));
    if (outcome.found) {
      await showDiff({ textDocument: { uri: outcome.found.uri }, position: outcome.found.position });
    }
  }

  return {
    goToPass: (argument) => goTo(placeOf(argument), argument && 'which' in argument ? argument.which : undefined),
    previousPass: () => goTo(placeOf(), 'previous'),
    nextPass: () => goTo(placeOf(), 'next'),
    firstInvalidPass: () => goTo(placeOf(), 'invalid'),
    introducingPass: () => goTo(placeOf(), 'introduced'),
    removingPass: () => goTo(placeOf(), 'removed'),
    showPasses: () => tree.show(),
    showPassDiff: (argument) => showDiff(placeOf(argument)),
    compareShaders,
    findMiscompile,
    openLog: (argument) => tree.logs.open(argument instanceof vscode.Uri ? argument : undefined),
    stopLog: (argument) => tree.logs.stop(placeOf(argument).textDocument.uri),
    resumeLog: (argument) => tree.logs.read(placeOf(argument).textDocument.uri),
    closeLog: (argument) => tree.logs.close(placeOf(argument).textDocument.uri),
  };
}
