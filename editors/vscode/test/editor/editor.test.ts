// Drives the packaged extension in code-server. The steps build on each other, so the first failure ends the run.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { FAILURE_STEPS } from './failures';
import { type Cleanup, launch } from './launch';
import { LOG_STEPS } from './logs';
import { OPENING_STEPS } from './opening';
import { TRUSTED_SOURCE_STEPS, UNTRUSTED_SOURCE_STEPS } from './sources';
import { VERIFY_STEPS } from './verify';
import { VIEW_STEPS } from './views';
import { BRIEFLY, eventually, type Steps, Workbench } from './workbench';
import { createWorkspace, MARKER } from './workspace';
import { WRITING_STEPS } from './writing';

const SCREENSHOTS = process.env.SCREENSHOTS ?? 'build/screenshots';
/** The steps of a group, such as `views:`, need no others. */
const ONLY = new RegExp(process.env.ONLY ?? '');

const STEPS: Steps = {
  async 'shows a diagnostic and applies its fix'(code) {
    const editor = await code.open('mistakes.nir');
    await editor.locator('.squiggly-error').first().waitFor({ state: 'attached' });
    await code.goTo(15, 18);
    await code.act('Quick Fix...', /\bfsqrt\b/);
    await code.line(editor, /=\sfsqrt\s%6/).waitFor();
    await code.run('View: Revert and Close Editor');
  },

  ...OPENING_STEPS,
  ...WRITING_STEPS,

  async 'shows hints and a hover'(code) {
    await code.run('View: Toggle Primary Side Bar Visibility');
    const editor = await code.open('loop.nir');
    await code.line(editor, /ishl\s%0.*\d+\sVGPR/).waitFor();
    await code.goTo(22, 18);
    await eventually(async () => {
      await code.run('Show or Focus Hover');
      await code.page.locator('.monaco-hover', { hasText: 'v_lshl_add_u32' }).first().waitFor(BRIEFLY);
    });
  },

  async 'opens the machine code from the lens, and links the cursors'(code) {
    const [source, listing] = [code.editor('loop.nir'), code.editor('NIR machine code')];
    await code.page.keyboard.press('Escape');
    await code.goTo(1);
    await source.locator('.codelens-decoration a', { hasText: 'instructions' }).click();
    await code.line(listing, /v_lshl_add_u32/).click({ position: { x: 40, y: 5 } });
    await eventually(async () => {
      assert.match((await code.linkedLines(source)).join('\n'), /%4 = iadd/);
    });
    await code.line(source, /%17\s=\siand/).click({ position: { x: 40, y: 5 } });
    await eventually(async () => {
      assert.match((await code.linkedLines(listing)).join('\n'), /v_and_b32.*31/);
    });
  },

  async "switches between the driver's code and ours"(code) {
    const listing = code.editor('NIR machine code');
    await code.line(listing, /v_and_b32.*\d\sVGPR,/).waitFor();
    await code.run("NIR: Switch Between the Driver's Code and the Prediction");
    await code.line(listing, /v_and_b32.*;\s[0-9a-f]{8}/).waitFor();
    await code.run("NIR: Switch Between the Driver's Code and the Prediction");
    await code.line(listing, /v_and_b32.*\d\sVGPR,/).waitFor();
  },

  async 'follows an edit, and keeps the code while the text is broken'(code) {
    const listing = code.editor('NIR machine code');
    await code.goTo(35, 17);
    await code.page.keyboard.press('Control+Delete');
    await code.line(listing, /Not\scompiled,\sline\s35/).waitFor();
    await code.line(listing, /incomplete:\s1\serror/).waitFor();
    await code.line(listing, /buffer_load|s_load/).waitFor();
    await code.page.keyboard.insertText('ixor');
    await code.line(listing, /v_xor_b32.*31/).waitFor();
    await code.run('File: Revert File');
    await code.line(listing, /v_xor_b32.*31/).waitFor({ state: 'detached' });
  },

  async 'changes the target and the wave size'(code) {
    await code.status('gfx1030').click();
    await code.pick('The chip to compile for', 'gfx1100');
    await code.status('gfx1100').waitFor();
    await code.status('wave64').click();
    await code.pick('The wave size', 'wave32');
    await code.status('wave32').waitFor();
    await code.line(code.editor('NIR machine code'), /gfx1100\swave32/).waitFor();
  },

  async 'compares two targets'(code) {
    await code.run('NIR: Compare with Another Target');
    await code.pick('The target to compare with', 'gfx900 wave64');
    await code.line(code.editor('NIR target comparison'), /gfx1100.*gfx900/).waitFor();
  },

  async 'charts the pressure, and jumps from the chart and to the peak'(code) {
    await code.run('NIR: Show Register Pressure');
    const view = await code.webview('.chart .step text');
    const peak = /at line (\d+)/.exec(await view.locator('#peak').innerText())?.[1];
    assert.ok(peak);
    await view.locator('circle.peak').click({ force: true });
    await code.status(`Ln ${peak},`).waitFor();
    await code.goTo(20);
    await code.run('NIR: Jump to Peak Pressure');
    await code.status(`Ln ${peak},`).waitFor();
  },

  async 'draws the control flow'(code) {
    await code.run('NIR: Show Control-Flow Graph');
    const view = await code.webview('.graph');
    assert.deepEqual(await view.locator('.block.divergent .name').allTextContents(), ['b1', 'b4', 'b5']);
    await view.locator('.block', { hasText: 'b4' }).click();
    await code.status('Ln 50,').waitFor();
    await view.locator('.block.current', { hasText: 'b4' }).waitFor();
  },

  async 'follows the theme'(code) {
    const name = (await code.webview('.graph')).locator('.name').first();
    const colour = () => name.evaluate((element) => getComputedStyle(element).fill);
    const before = await colour();
    await code.run('Preferences: Toggle between Light/Dark Themes');
    await eventually(async () => {
      assert.notEqual(await colour(), before);
    });
  },

  async "keeps the file's text as text"(code) {
    await code.open('markup.nir');
    const view = await code.webview('text=markup.nir: <b>bold</b>');
    assert.equal(await view.locator('b').count(), 0);
  },

  async 'draws a shader of 10,000 lines'(code) {
    await code.open('long.nir');
    const graph = await code.webview('text=300 with a divergent branch');
    await code.goTo(9000);
    await graph.locator('.block.current', { hasText: /^line 89\d\d/ }).waitFor();
    await code.run('NIR: Show Register Pressure');
    const chart = await code.webview('text=With 16 VGPRs fewer at the peak, registers would allow 5 waves');
    await chart.locator('td button').first().click();
    await code.status('Ln 4,').waitFor();
  },

  async 'lists the passes of a log, goes between them and shows a diff'(code) {
    await code.closeAll();
    const editor = await code.open('passes.log');
    await editor
      .locator('.codelens-decoration a', { hasText: /Next:\snir_lower_alu/ })
      .first()
      .click();
    await code.status('Ln 29,').waitFor();
    await code.goTo(36);
    await code.run('NIR: Go to Pass That Removed This');
    await code.status('Removed by nir_opt_algebraic').waitFor();
    await code.run('NIR: Show Passes');
    const row = code.treeRow(/nir_lower_alu/);
    await code.clickRow(row, code.status('Ln 29,'));
    const diff = code.page.locator('.monaco-diff-editor');
    await code.clickRow(row, diff, /What This Pass Changed/);
    await code.line(diff, /%3\s=\sfsqrt/).waitFor();
    await diff.locator('.line-insert').first().waitFor({ state: 'attached' });
  },

  ...VERIFY_STEPS,

  async 'keeps a picked target for its file alone, also after a reload'(code) {
    await code.open('shadow.nir');
    await code.status('gfx1030').waitFor();
    await code.open('loop.nir');
    await code.status('gfx1100').waitFor();
    await code.reload();
    await code.open('loop.nir');
    await code.status('gfx1100').waitFor();
    await code.status('wave32').waitFor();
  },

  ...VIEW_STEPS,
  ...LOG_STEPS,
  ...FAILURE_STEPS,
  ...UNTRUSTED_SOURCE_STEPS,

  async 'lets the workspace choose the server only once it is trusted'(code, workspace) {
    const marker = path.join(workspace, MARKER);
    assert.ok(!existsSync(marker));
    await code.status('Restricted Mode').click();
    await code.page
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await eventually(() => {
      assert.ok(existsSync(marker));
    });
  },

  async 'says when the server is missing, and recovers'(code, workspace) {
    const file = path.join(workspace, '.vscode', 'settings.json');
    await writeFile(file, JSON.stringify({ 'nir-analyzer.server.path': path.join(workspace, 'missing') }));
    await code.notification('is not the absolute path of a program').waitFor();
    await writeFile(file, '{}');
    const editor = await code.open('shadow.nir');
    await editor.locator('.codelens-decoration a', { hasText: 'instructions' }).waitFor();
  },

  ...TRUSTED_SOURCE_STEPS,
};

async function runSteps(code: Workbench, workspace: string): Promise<void> {
  await code.page.locator('.explorer-item', { hasText: 'loop.nir' }).waitFor();
  // A tree has only the rows that fit, so the files make room for the passes.
  await code.page.locator('.sidebar .pane-header').first().click({ position: { x: 10, y: 10 } });
  for (const [index, [name, step]] of Object.entries(STEPS).entries()) {
    if (!ONLY.test(name)) {
      continue;
    }
    console.log(`${index + 1}. ${name} (at ${Math.round(process.uptime())} s)`);
    try {
      await step(code, workspace);
    } finally {
      await code.page.screenshot({ path: path.join(SCREENSHOTS, `${index + 1}.png`), animations: 'disabled' });
    }
  }
  console.log('All steps passed.');
}

async function main(): Promise<void> {
  const root = await mkdtemp(path.join(tmpdir(), 'nir-vscode-'));
  const cleanups: Cleanup[] = [() => rm(root, { recursive: true, maxRetries: 5 })];
  try {
    const workspace = path.join(root, 'shaders');
    await createWorkspace(workspace);
    const page = await launch(root, workspace, path.resolve('nir-analyzer.vsix'), cleanups);
    await runSteps(new Workbench(page), workspace);
  } finally {
    for (const cleanup of cleanups.reverse()) {
      await cleanup();
    }
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
