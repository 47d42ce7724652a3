// Lets the user choose a target and a wave size.

import * as vscode from 'vscode';
import type { Services } from './follower';
import type { TargetChoice } from './protocol';
import { type Server, settings } from './server';
import { paramsAt } from './source';
import { describeTarget } from './text/listing';

export async function selectTarget(services: Services): Promise<void> {
  const { targets } = await services.server.targets();
  const items = targets.map(({ name, waveSizes }) => ({
    label: name,
    description: waveSizes.map((size) => `wave${size}`).join(', '),
    value: name,
    waveSizes,
  }));
  const picked = await pickSetting('target', items, 'The chip to compile for');
  if (picked) {
    const wave = Number(settings().get('wave'));
    if (!Number.isNaN(wave) && !picked.waveSizes.includes(wave)) {
      await store('wave', 'auto');
    }
    await apply(services, 'target', picked.value);
  }
}

export async function selectWave(services: Services): Promise<void> {
  const items = [
    { label: 'auto', description: "as the shader's header says", value: 'auto' },
    { label: 'wave32', value: '32' },
    { label: 'wave64', value: '64' },
  ];
  const picked = await pickSetting('wave', items, 'The wave size');
  if (picked) {
    await apply(services, 'wave', picked.value);
  }
}

export async function pickOtherTarget(server: Server): Promise<TargetChoice | undefined> {
  const { targets } = await server.targets();
  const choices = targets.flatMap(({ name, waveSizes }) => waveSizes.map((wave) => ({ target: name, wave })));
  const items = choices.map((choice) => ({ label: describeTarget(choice), choice }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'The target to compare with' }))?.choice;
}

function pickSetting<Item extends vscode.QuickPickItem & { value: string }>(
  name: string,
  items: Item[],
  placeHolder: string,
): Thenable<Item | undefined> {
  const current = String(settings().get(name));
  const icon = (item: Item) => new vscode.ThemeIcon(item.value === current ? 'check' : 'blank');
  return vscode.window.showQuickPick(
    items.map((item) => ({ ...item, iconPath: icon(item) })),
    { placeHolder },
  );
}

/** Writes to the workspace's settings only if they would hide the user's. */
async function store(name: string, value: string): Promise<void> {
  const inWorkspace = settings().inspect(name)?.workspaceValue !== undefined;
  await settings().update(name, value, !inWorkspace);
}

async function apply({ server, source }: Services, name: 'target' | 'wave', value: string): Promise<void> {
  await store(name, value);
  await server.sendSettings();
  const used = source.place && (await server.request('shader', paramsAt(source.place)).catch(() => undefined));
  if (used && value !== 'auto' && String(used[name]) !== value) {
    const causes = name === 'wave' ? ', or the target has no other wave size' : '';
    void vscode.window.showInformationMessage(
      `This file stays at ${describeTarget(used)}: a "// nir-analyzer:" comment in it overrides the setting${causes}.`,
    );
  }
}
