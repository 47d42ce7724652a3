// The steps for writing a shader and choosing its target.

import assert from 'node:assert/strict';
import type { Locator } from 'playwright-core';
import type { Steps, Workbench } from './workbench';

function suggestion(code: Workbench, label: RegExp): Locator {
  return code.page.locator('.suggest-widget.visible .monaco-list-row.focused .label-name').filter({ hasText: label });
}

async function complete(code: Workbench, typed: string, label: RegExp): Promise<void> {
  await code.page.keyboard.type(typed, { delay: 70 });
  await suggestion(code, label).waitFor();
  await code.page.keyboard.press('Enter');
}

export const WRITING_STEPS: Steps = {
  async 'writing: starts from a skeleton, and completes a field and keywords'(code) {
    const editor = await code.open('empty.nir');
    await code.status('gfx1030 (default)').waitFor();
    await complete(code, 'comp', /shader: compute/);
    await editor.locator('.codelens-decoration a', { hasText: 'waves per SIMD' }).waitFor();
    await code.openLineBelow(2);
    await complete(code, 'shar', /shared_size/);
    await code.line(editor, /shared_size:\s1024/).waitFor();
    await code.openLineBelow(8);
    await complete(code, '32 %9 = load_con', /^load_const$/);
    await code.line(editor, /%9\s=\sload_const\s\(0x00000000\)/).waitFor();
    await code.openLineBelow(14);
    await complete(code, 'bl', /^block$/);
    await code.line(editor, /block\sb1:/).waitFor();
  },

  async 'writing: says why a shader without a store has no figures'(code) {
    await code.goTo(14);
    await code.run('Delete Line');
    await code.line(code.editor('empty.nir'), /@load_ssbo/).waitFor();
    await code.editor('empty.nir').locator('.codelens-decoration a', { hasText: 'nothing is stored yet' }).waitFor();
    await code.line(code.editor('empty.nir'), /nothing\sis\sstored\syet/).waitFor();
    await code.run('View: Revert and Close Editor');
  },

  async 'writing: opens the list however the keys and the answers interleave'(code) {
    const editor = await code.open('long.nir');
    for (const delay of [0, 20, 70, 120]) {
      await code.openLineBelow(20);
      await code.page.keyboard.type('32 %70000 = ish', { delay });
      await suggestion(code, /^ishl$/).waitFor();
      await code.page.keyboard.press('Enter');
      await code.line(editor, /32\s%70000\s=\sishl(?!\w)/).waitFor();
      await code.run('Delete Line');
    }
    await code.run('View: Revert and Close Editor');
  },

  async 'writing: keeps only what a line needs'(code) {
    const editor = await code.open('shadow.nir');
    await code.goTo(46);
    await code.line(editor, /texture_handle/).waitFor();
    await code.act('Refactor...', /Keep only what this line needs/);
    await code.line(editor, /texture_handle/).waitFor({ state: 'detached' });
    await code.line(editor, /=\sfround_even/).waitFor();
    await code.run('View: Revert and Close Editor');
  },

  async "writing: shows the file's target with nothing to compile, and only its wave sizes"(code) {
    await code.open('broken.nir');
    await code.status('gfx900').waitFor();
    await code.status('wave64').click();
    await code.notification('gfx900 has only waves of 64').waitFor();
    await code.run('Notifications: Clear All Notifications');
  },

  async 'writing: finds a target by its chip, family or product'(code) {
    await code.status('gfx900').click();
    const rows = code.page.locator('.quick-input-list .monaco-list-row');
    for (const [words, target] of Object.entries({ evergreen: 'cypress', 'Steam Deck': 'gfx1033', navi3: 'gfx1102' })) {
      await code.page.getByPlaceholder('The chip to compile for').fill(words);
      await rows.filter({ hasText: target }).waitFor();
      assert.equal(await rows.filter({ hasText: 'gfx600' }).count(), 0);
    }
    const firsts = { 9070: 'gfx1201', rdna2: 'gfx1030', 'Radeon RX 7900 XTX': 'gfx1100', '6700 xt': 'gfx1031' };
    for (const [words, target] of Object.entries(firsts)) {
      await code.page.getByPlaceholder('The chip to compile for').fill(words);
      await rows.first().filter({ hasText: target }).waitFor();
    }
  },
};
