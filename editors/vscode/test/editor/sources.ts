// The steps for GLSL beside its log, before and after the workspace is trusted.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { BRIEFLY, eventually, type Steps } from './workbench';
import { STAND_IN } from './workspace';

const HINTED = /albedo\[i\]\s=.*instr.*VGPR.*holds/;

export const UNTRUSTED_SOURCE_STEPS: Steps = {
  async 'shows a log on its GLSL, in hints and a hover'(code) {
    await code.closeAll();
    await code.open('layers.log');
    const editor = await code.open('layers.frag');
    await code.line(editor, HINTED).waitFor();
    await code.line(editor, /#version.*Lines\s11\sand\s12/).waitFor();
    await code.goTo(11, 12);
    await eventually(async () => {
      await code.run('Show or Focus Hover');
      await code.page.locator('.monaco-hover', { hasText: 'image_sample' }).first().waitFor(BRIEFLY);
    });
    assert.equal(await editor.locator('.squiggly-error').count(), 0);
  },

  async 'keeps the hints on their lines through an edit'(code) {
    const editor = code.editor('layers.frag');
    await code.goTo(3);
    await code.page.keyboard.press('Enter');
    await code.line(editor, /#version.*before\sthe\sedit.*Lines\s12\sand\s13/).waitFor();
    await code.line(editor, HINTED).waitFor();
    await code.run('File: Revert File');
  },

  async 'goes from NIR and from the peak to the source line'(code) {
    await code.open('layers.log');
    await code.goTo(29, 18);
    await eventually(async () => {
      await code.run('Show or Focus Hover');
      await code.page.locator('.monaco-hover a', { hasText: 'layers.frag:11' }).first().click(BRIEFLY);
    });
    await code.status('Ln 11,').waitFor();
    await code.run('NIR: Show Register Pressure');
    const view = await code.webview('text=Lines 11 and 12 of layers.frag hold');
    await view.getByRole('button', { name: 'layers.frag:12' }).click();
    await code.status('Ln 12,').waitFor();
  },

  async 'captures nothing in a workspace that is not trusted'(code) {
    await code.closeAll();
    await code.open('fresh.frag');
    await code.run('NIR: Capture This Shader');
    await code.notification('only in a trusted workspace').waitFor();
  },
};

export const TRUSTED_SOURCE_STEPS: Steps = {
  async 'captures a shader on command, and again on saving'(code, workspace) {
    const settings = {
      'nir-analyzer.server.path': path.join(workspace, STAND_IN),
      'nir-analyzer.capture.flags': ['-DN=8'],
    };
    await writeFile(path.join(workspace, '.vscode', 'settings.json'), JSON.stringify(settings));
    await eventually(() => {
      assert.ok(existsSync(path.join(workspace, `${STAND_IN}.ran`)));
    });
    const editor = await code.open('fresh.frag');
    await code.run('NIR: Capture This Shader');
    await code.line(editor, HINTED).waitFor();
    await code.goTo(1);
    await code.page.keyboard.press('Enter');
    await code.line(editor, /before\sthe\sedit/).waitFor();
    await code.page.keyboard.press('Control+S');
    await code.line(editor, /^\s*(the|nir).*Lines\s12\sand\s13/).waitFor();
    const captures = await readFile(path.join(workspace, 'fresh.frag.captures'), 'utf8');
    assert.equal(captures, ' capture -DN=8\n'.repeat(2));
  },
};
