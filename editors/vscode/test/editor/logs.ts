// The steps for logs that the server reads from disk.

import { copyFile, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Steps, Workbench } from './workbench';

async function closeLog(code: Workbench, description: string): Promise<void> {
  const log = code.page.getByRole('treeitem').filter({ hasText: description });
  await log.waitFor();
  await code.clickRow(log, code.page.locator('.sidebar', { hasNotText: 'NIR Passes' }), /Close Log/);
}

export const LOG_STEPS: Steps = {
  async 'logs: lists a compressed log, and opens its dumps and diffs'(code) {
    await code.closeAll();
    await code.openTab('passes.log.gz');
    await code.notification('passes.log.gz').getByRole('button', { name: 'Open Log' }).click();
    const pass = code.treeRow(/^nir_lower_alu/);
    await code.clickRow(code.treeRow(/compute shader/), pass);
    await code.clickRow(pass, code.editor('nir_lower_alu.nir'));
    await code.line(code.editor('nir_lower_alu.nir'), /fsqrt.*VGPR/).waitFor();
    await code.run('NIR: Show What This Pass Changed');
    await code.tab(/nir_lower_alu \(passes\.log\.gz\)/).waitFor();
    await code.run('View: Close Editor');
  },

  async 'logs: goes from dump to dump, which the tree follows, also after a reload'(code) {
    await code.run('NIR: Go to First Invalid Pass');
    await code.page.locator('.squiggly-error').first().waitFor({ state: 'attached' });
    await code.reload();
    await code.page.locator('.squiggly-error').first().waitFor({ state: 'attached' });
    await code.page.getByRole('treeitem', { selected: true }).filter({ hasText: 'nir_opt_cse' }).waitFor();
    await closeLog(code, '1 shader, 5 dumps');
  },

  async 'logs: lists an archive, opens a member, and says when that is gone'(code, workspace) {
    await code.closeAll();
    await code.openTab('fog.mda.tar');
    await code.notification('fog.mda.tar').getByRole('button', { name: 'Open Log' }).click();
    const pass = code.treeRow(/^nir_opt_dce/);
    await code.clickRow(code.treeRow(/fragment shader fog/), pass);
    await code.clickRow(pass, code.editor('nir_opt_dce.nir'));
    await code.line(code.editor('nir_opt_dce.nir'), /fsat/).waitFor();
    await copyFile('../../tests/logs/passes.log.gz', path.join(workspace, 'fog.mda.tar'));
    await code.line(code.editor('nir_opt_dce.nir'), /no\slonger\shas\sthis\sdump/).waitFor();
    await closeLog(code, '1 shader, 5 dumps');
  },

  async 'logs: lists a log that VS Code keeps from extensions, and finds its miscompile'(code, workspace) {
    const chatter = `${'and so on '.repeat(100)}\n`.repeat(55_000);
    await writeFile(
      path.join(workspace, 'huge.log'),
      (await readFile('../../examples/miscompiled.log', 'utf8')) + chatter,
    );
    await code.closeAll();
    await code.openTab('huge.log');
    await code.notification('huge.log is too large').waitFor();
    const diff = code.page.locator('.monaco-diff-editor');
    await code.clickRow(code.treeRow(/fragment shader fog 4 passes/), diff, /Find the Pass/);
    await code.line(diff, /\/\/\sResult:\sfog\s=/).waitFor();
    await code.tab(/\(huge\.log\)/).waitFor();
    await code.treeRow(/1 different/).waitFor();
    await closeLog(code, '1 shader, 4 dumps');
  },
};
