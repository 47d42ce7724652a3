// The steps for a server that fails. Each program that stands in for it notes its processes beside itself.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { machineSettings } from './launch';
import { eventually, type Steps, type Workbench } from './workbench';

const SERVER = path.resolve('build/server/nir-analyzer');

async function useServer(workspace: string, name: string, script: string): Promise<string> {
  const program = path.join(workspace, name);
  await writeFile(program, `#!/bin/bash\necho $$ >>"$0.pids"\n${script}\n`, { mode: 0o755 });
  await writeFile(machineSettings(path.dirname(workspace)), JSON.stringify({ 'nir-analyzer.server.path': program }));
  return program;
}

function processesOf(program: string): number[] {
  return readFileSync(`${program}.pids`, 'utf8').trim().split('\n').map(Number);
}

/** One that nobody has waited for yet has no command line. */
function isRunning(pid: number): boolean {
  return existsSync(`/proc/${pid}`) && readFileSync(`/proc/${pid}/cmdline`).length > 0;
}

async function expectOneMessage(code: Workbench, text: string): Promise<void> {
  await code.notification(text).waitFor();
  await code.status('NIR server not running').waitFor();
  await code.run('Notifications: Show Notifications');
  const messages = code.page.locator('.notifications-center .notification-list-item');
  await messages.first().waitFor();
  assert.equal(await messages.count(), 1);
  await code.run('Notifications: Clear All Notifications');
}

export const FAILURE_STEPS: Steps = {
  async 'failures: names a server that never answers, and leaves nothing of it running'(code, workspace) {
    await code.closeAll();
    await code.run('Notifications: Clear All Notifications');
    await code.open('mistakes.nir');
    await code.run('NIR: Show Machine Code');
    await code.line(code.editor('NIR machine code'), /mistakes\.nir:\d/).waitFor();
    await code.goTo(15);
    const program = await useServer(workspace, 'silent.sh', 'sleep 600 &\necho $! >>"$0.pids"\nwait');
    await eventually(() => {
      assert.equal(processesOf(program).length, 2);
    });
    await code.run('NIR: Restart Server');
    await code.status('NIR server starting').waitFor();
    await code.status('gfx1030').waitFor({ state: 'hidden' });
    await expectOneMessage(code, `${program} did not answer within 15 seconds. The setting nir-analyzer.server.path`);
    await eventually(() => {
      assert.deepEqual([processesOf(program).length, processesOf(program).filter(isRunning)], [4, []]);
    });
    await code.line(code.editor('NIR machine code'), /OUT\sOF\sDATE:\sThe\sserver\sis\snot\srunning/).waitFor();
  },

  async 'failures: names a server that exits, marks unchecked files and opens the setting'(code, workspace) {
    await expectOneMessage(code, `${await useServer(workspace, 'exiting.sh', 'exit 3')} exited with status 3`);
    await code.editor('mistakes.nir').locator('.squiggly-warning').first().waitFor({ state: 'attached' });
    await code.status('NIR server not running').click();
    await code.notification('exited').getByRole('button', { name: 'Open Settings' }).click();
    await eventually(async () => {
      assert.match(await code.page.locator('.setting-item-control input').first().inputValue(), /exiting\.sh/);
    });
    await code.page.keyboard.press('Escape');
  },

  async 'failures: restarts a server that crashes, and offers that after the fifth time'(code, workspace) {
    await code.closeAll();
    const editor = await code.open('mistakes.nir');
    const program = await useServer(workspace, 'crashing.sh', `exec '${SERVER}' < <(tee "$0.$$")`);
    for (let crash = 0; crash < 5; crash++) {
      const pid = await eventually(() => processesOf(program)[crash] ?? assert.fail());
      // One that ends before it has been asked anything has failed to start, which is another message.
      await eventually(() => {
        assert.match(readFileSync(`${program}.${pid}`, 'utf8'), /nir-analyzer\/target/);
      });
      process.kill(pid, 'SIGKILL');
    }
    await code.notification('has stopped 5 times').getByRole('button', { name: 'Restart Server' }).click();
    await editor.locator('.squiggly-error').first().waitFor({ state: 'attached' });
    await writeFile(machineSettings(path.dirname(workspace)), '{}');
    await eventually(() => {
      assert.deepEqual(processesOf(program).filter(isRunning), []);
    });
  },
};
