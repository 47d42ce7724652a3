// Starts code-server with the extension installed, and Chromium on it. Both keep to loopback and a temporary folder.

import { execFile, spawn } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { chromium, type Page } from 'playwright-core';
import { findProgram } from '../../src/locate-server';

export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);

const USER_SETTINGS = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'workbench.enableExperiments': false,
  'workbench.settings.enableNaturalLanguageSearch': false,
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.activityBar.location': 'hidden',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.editor.enablePreview': false,
  'workbench.tree.enableStickyScroll': false,
  'security.workspace.trust.startupPrompt': 'never',
  'security.workspace.trust.banner': 'never',
  'chat.disableAIFeatures': true,
  'remote.autoForwardPorts': false,
  'git.enabled': false,
  'files.autoSave': 'off',
  'breadcrumbs.enabled': false,
  'editor.minimap.enabled': false,
  'editor.fontSize': 13,
  // Without a GPU, each frame of an animation takes processor time from the server.
  'editor.cursorBlinking': 'solid',
  'workbench.reduceMotion': 'on',
};

const BROWSER_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

export type Cleanup = () => Promise<unknown>;

/** Adds to `cleanups` as it goes, so that a start that fails half-way leaves nothing running. */
export async function launch(root: string, workspace: string, vsix: string, cleanups: Cleanup[]): Promise<Page> {
  const password = randomUUID();
  const address = await startCodeServer(root, vsix, password, cleanups);
  const executablePath = program('CHROMIUM', 'chromium');
  const browser = await chromium.launch({ executablePath, args: BROWSER_FLAGS, timeout: PATIENCE_MS });
  cleanups.push(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(PATIENCE_MS);
  await page.request.post(`${address}/login`, { form: { password }, maxRedirects: 0, timeout: PATIENCE_MS });
  await page.goto(`${address}/?folder=${encodeURIComponent(workspace)}`);
  return page;
}

/** What the Remote tab of the settings edits. */
export function machineSettings(root: string): string {
  return path.join(root, 'data', 'Machine', 'settings.json');
}

function program(variable: string, name: string): string {
  const file = process.env[variable] ?? findProgram(name, process.env.PATH ?? '');
  if (file === undefined) {
    throw new Error(`Put ${name} on the PATH, or its path in ${variable}.`);
  }
  return file;
}

async function startCodeServer(root: string, vsix: string, password: string, cleanups: Cleanup[]): Promise<string> {
  const data = path.join(root, 'data');
  await mkdir(path.join(data, 'User'), { recursive: true });
  await writeFile(path.join(data, 'User', 'settings.json'), JSON.stringify(USER_SETTINGS));
  await mkdir(path.dirname(machineSettings(root)));
  await writeFile(machineSettings(root), '{}');

  const command = program('CODE_SERVER', 'code-server');
  const env = {
    // conda-forge's code-server needs the Node.js that is installed beside it.
    PATH: [path.dirname(command), process.env.PATH].join(path.delimiter),
    HOME: root,
    // A plain password is put through Argon2 for each request, which is slow.
    HASHED_PASSWORD: createHash('sha256').update(password).digest('hex'),
    EXTENSIONS_GALLERY: '{}',
  };
  const folders = ['--user-data-dir', data, '--extensions-dir', path.join(root, 'extensions')];
  await promisify(execFile)(command, [...folders, '--install-extension', vsix], { env, timeout: PATIENCE_MS });

  const flags = ['--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  const child = spawn(command, [...folders, ...flags], { env, detached: true });
  const exited = once(child, 'exit');
  cleanups.push(async () => {
    if (child.pid !== undefined && child.exitCode === null) {
      process.kill(-child.pid, 'SIGKILL');
    }
    await exited;
  });
  return new Promise((resolve, reject) => {
    let output = '';
    const fail = () => {
      reject(new Error(`code-server did not start:\n${output}`));
    };
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output += String(chunk);
        const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
        if (address) {
          resolve(address);
        }
      });
    }
    exited.then(fail, fail);
    setTimeout(fail, PATIENCE_MS).unref();
  });
}
