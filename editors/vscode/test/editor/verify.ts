// The steps for the search for a miscompile, and for the values of an invocation.

import assert from 'node:assert/strict';
import type { Locator } from 'playwright-core';
import { eventually, type Steps } from './workbench';

const FIND = 'NIR: Find the Pass That Changed the Result';

/** The lines that have a note, each with it. A note is the content of a pseudo-element. */
function noted(editor: Locator): Promise<string> {
  return editor.evaluate((element) => {
    const marks = [...element.querySelectorAll('.view-line [class*="TextEditorDecorationType"]')];
    const notes = marks.map((mark) => [
      mark.closest('.view-line')?.textContent,
      getComputedStyle(mark, '::after').content,
    ]);
    const lines = notes.filter(([, note]) => note?.startsWith('"')).map((parts) => parts.join(' '));
    return lines.map((line) => line.replace(/\s+/g, ' ')).join('\n');
  });
}

export const VERIFY_STEPS: Steps = {
  async 'finds the pass that changed the result, and shows its diff with the values'(code) {
    await code.open('miscompiled.log');
    await code.run('View: Close Editors in Other Groups');
    await code.run('NIR: Show Passes');
    await code.run(FIND);
    await code.notification('nir_opt_algebraic_late changes a result').waitFor();
    const diff = code.page.locator('.monaco-diff-editor');
    await code.line(diff, /\/\/\sResult:\sfog\s=/).waitFor();
    await eventually(async () => {
      const notes = await noted(diff);
      assert.match(notes, /%6 = fmul %5, %3.* "=> -?\d/);
      assert.equal(notes.match(/first to differ/g)?.length, 2);
    });
    await code.treeRow(/differs: fog is/).waitFor();
    await code.treeRow(/same: no difference on the/).waitFor();
  },

  async 'shows the values of an invocation'(code) {
    const editor = await code.open('miscompiled.log');
    await code.goTo(14);
    await code.run('NIR: Show the Values of an Invocation');
    await code.page.getByPlaceholder('The invocation').fill('1; depth = 1, 0.25; density = 0.5');
    await code.page.keyboard.press('Enter');
    await eventually(async () => {
      assert.match(await noted(editor), /%7 = fsat %6.* "=> 0.375"/);
    });
  },

  async 'drops values and verdicts on an edit'(code) {
    await code.goTo(21);
    await code.page.keyboard.press('Enter');
    await code.treeRow(/differs: fog is/).waitFor({ state: 'detached' });
    await eventually(async () => {
      assert.equal(await noted(code.editor('miscompiled.log')), '');
    });
    await code.run('File: Revert File');
  },

  async 'shows the progress of a long search, and cancels it'(code) {
    await code.open('endless.log');
    await code.treeRow(/compute shader/).waitFor();
    await code.run(FIND);
    const progress = code.notification('Comparing passes').filter({ hasText: /[1-9]\d* of 499/ });
    await progress.getByRole('button', { name: 'Cancel' }).click();
    await progress.waitFor({ state: 'detached' });
    await code.treeRow(/unknown: /).waitFor();
  },
};
