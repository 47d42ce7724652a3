// The commands that show each value of one invocation beside its line.

import * as vscode from 'vscode';
import type { Services } from './follower';
import type { Notes } from './notes';
import { paramsAt } from './source';
import { withoutLinks } from './text/plain';

export function valueCommands({ server, source }: Services, notes: Notes): Record<string, () => void | Promise<void>> {
  let lastChoice = '0';

  async function showValues(): Promise<void> {
    const place = source.require();
    const choice = await vscode.window.showInputBox({
      value: lastChoice,
      placeHolder: 'The invocation',
      prompt: 'The invocation, and any seed or inputs, as in: 2; seed 1; uv.xy = 0.5, 1',
    });
    if (choice === undefined) {
      return;
    }
    lastChoice = choice;
    notes.clear(place.document.uri);
    const values = await server.longRequest('Running the shader', 'values', { ...paramsAt(place), choice });
    if (values) {
      notes.show(place.document.uri, values.notes);
      void vscode.window.showInformationMessage(withoutLinks(values.message));
    }
  }

  return {
    showValues,
    hideValues: () => {
      notes.clear(source.require().document.uri);
    },
  };
}
