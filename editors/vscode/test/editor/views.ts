// The steps for views that have to keep up: with scrolling, other files, a reload and a closed source.

import assert from 'node:assert/strict';
import type { Frame } from 'playwright-core';
import { eventually, type Steps } from './workbench';

const CODE = 'NIR machine code';
const COMPARISON = 'NIR target comparison';

async function widthOfBlock(graph: Frame): Promise<number> {
  return (await graph.locator('.block rect').first().boundingBox())?.width ?? 0;
}

export const VIEW_STEPS: Steps = {
  async 'views: name their file while scrolled, and start a short shader at its top'(code) {
    await code.closeAll();
    await code.open('long.nir');
    await code.run('NIR: Show Machine Code');
    await code.goTo(9000);
    const listing = code.editor(CODE);
    await listing.locator('.sticky-widget', { hasText: /long\.nir:1,\scompute/ }).waitFor();
    await code.open('shadow.nir');
    await code.line(listing, /shadow\.nir:1,\sfragment/).waitFor();
  },

  async 'views: show a new comparison from its top'(code) {
    await code.run('NIR: Compare with Another Target');
    await code.pick('The target to compare with', 'gfx1100 wave32');
    const comparison = code.editor(COMPARISON);
    await code.line(comparison, /shadow\.nir:1.*gfx1100/).hover();
    await eventually(async () => {
      await code.page.mouse.wheel(0, 2000);
      assert.equal(await code.line(comparison, /Instructions/).count(), 0);
    });
    await code.run('NIR: Compare with Another Target');
    await code.pick('The target to compare with', 'gfx803 wave64');
    await code.line(comparison, /shadow\.nir:1.*gfx803/).waitFor();
    await code.line(comparison, /Instructions/).waitFor();
  },

  async 'views: zoom, pan and fit the graph'(code) {
    await code.open('loop.nir');
    await code.run('NIR: Show Control-Flow Graph');
    const graph = await code.webview('text=loop.nir: main');
    const width = await widthOfBlock(graph);
    await graph.getByRole('button', { name: 'Zoom in' }).click({ clickCount: 3 });
    await eventually(async () => {
      assert.ok((await widthOfBlock(graph)) > 1.8 * width);
    });
    const top = async () => (await graph.locator('.block').first().boundingBox())?.y ?? 0;
    const before = await top();
    await graph.locator('.graph').hover({ position: { x: 5, y: 300 } });
    await code.page.mouse.down();
    await graph.locator('.graph').hover({ position: { x: 5, y: 200 } });
    await code.page.mouse.up();
    await eventually(async () => {
      assert.equal(Math.round(before - (await top())), 100);
    });
    await graph.getByRole('button', { name: 'Fit' }).click();
    await eventually(async () => {
      const frame = await graph.locator('.graph').boundingBox();
      const all = await graph.locator('.graph > g').boundingBox();
      assert.ok(frame && all && all.y >= frame.y && all.y + all.height <= frame.y + frame.height);
    });
  },

  async 'views: come back after a reload'(code) {
    await code.run('NIR: Show Register Pressure');
    await code.tab('Register pressure: loop.nir').waitFor();
    await code.reload();
    await code.webview('text=loop.nir:1, compute shader');
    await code.tab('Control flow').click();
    await code.webview('text=loop.nir: main');
    await code.tab(COMPARISON).click();
    await code.line(code.editor(COMPARISON), /loop\.nir:1.*gfx803/).waitFor();
    await code.tab(CODE).click();
    await code.line(code.editor(CODE), /loop\.nir:1,\scompute/).waitFor();
  },

  async 'views: say that their source is closed'(code) {
    await code.tab('loop.nir').click();
    await code.run('View: Close All Editors in Group');
    await code.line(code.editor(CODE), /No\sNIR\sfile\sis\sopen/).waitFor();
    await code.tab('Register pressure').click();
    assert.equal(await (await code.webview('text=No NIR file is open')).locator('.chart').count(), 0);
  },

  async 'views: name the pass at the cursor, in the breadcrumbs and in the tree'(code) {
    await code.closeAll();
    await code.run('View: Toggle Breadcrumbs');
    await code.open('passes.log');
    await code.run('NIR: Show Passes');
    await code.open('passes.log');
    for (const [line, pass] of [
      [45, 'nir_opt_algebraic'],
      [28, 'nir_lower_alu'],
    ] as const) {
      await code.goTo(line);
      await code.page.locator('.monaco-breadcrumbs', { hasText: pass }).waitFor();
      await code.page.getByRole('treeitem', { name: pass, selected: true }).waitFor();
    }
    await code.run('View: Toggle Breadcrumbs');
  },

  async 'views: keep a diff when its log is closed, and after a reload'(code) {
    await code.run('NIR: Show What This Pass Changed');
    await code.tab(/nir_lower_alu \(passes\.log\)/).waitFor();
    await code.run('View: Close Other Editors in Group');
    await code.reload();
    const diff = code.page.locator('.monaco-diff-editor');
    await code.line(diff, /%3\s=\sfsqrt/).waitFor();
    await diff.locator('.line-insert').first().waitFor({ state: 'attached' });
  },
};
