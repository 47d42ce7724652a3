// Lets the user choose a target and a wave size for one file.

import * as vscode from 'vscode';
import type { Services } from './follower';
import type { TargetChoice } from './protocol';
import type { Server } from './server';
import { paramsAt, type Place } from './source';
import { describeTarget } from './text/listing';

const AUTO = { label: 'auto', description: 'as the setting or the log says', value: undefined };

export async function selectTarget({ server, source }: Services): Promise<void> {
  const place = source.require();
  const { target, wave } = server.choices.of(place.document.uri);
  const { targets } = await server.targets();
  const items = targets.map(({ name, waveSizes }) => ({
    label: name,
    description: waveSizes.map((size) => `wave${size}`).join(', '),
    value: name,
  }));
  const picked = await pick(target, [AUTO, ...items], 'The chip to compile for');
  if (picked) {
    const sizes = targets.find(({ name }) => name === picked.value)?.waveSizes;
    await apply(server, place, { target: picked.value, wave: sizes?.find((size) => size === wave) });
  }
}

export async function selectWave({ server, source }: Services): Promise<void> {
  const place = source.require();
  const { target, wave } = server.choices.of(place.document.uri);
  const used = await server.request('shader', paramsAt(place)).catch(() => undefined);
  const { targets } = await server.targets();
  const sizes = targets.find(({ name }) => name === used?.target)?.waveSizes ?? [32, 64];
  const items = sizes.filter((size) => size >= 32).map((size) => ({ label: `wave${size}`, value: size }));
  const picked = await pick(wave, [AUTO, ...items], 'The wave size');
  if (picked) {
    await apply(server, place, { target, wave: picked.value });
  }
}

export async function pickOtherTarget(server: Server): Promise<TargetChoice | undefined> {
  const { targets } = await server.targets();
  const choices = targets.flatMap(({ name, waveSizes }) => waveSizes.map((wave) => ({ target: name, wave })));
  const items = choices.map((choice) => ({ label: describeTarget(choice), choice }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'The target to compare with' }))?.choice;
}

function pick<Value>(
  current: Value | undefined,
  items: (vscode.QuickPickItem & { value: Value | undefined })[],
  placeHolder: string,
): Thenable<{ value: Value | undefined } | undefined> {
  return vscode.window.showQuickPick(
    items.map((item) => ({ ...item, iconPath: new vscode.ThemeIcon(item.value === current ? 'check' : 'blank') })),
    { placeHolder },
  );
}

async function apply(server: Server, place: Place, choice: TargetChoice): Promise<void> {
  await server.choose(place.document.uri, choice);
  const used = await server.request('shader', paramsAt(place)).catch(() => undefined);
  const isOverridden =
    (choice.target !== undefined && used?.targetSource === 'comment') ||
    (choice.wave !== undefined && used?.waveSource === 'comment');
  if (used && isOverridden) {
    void vscode.window.showInformationMessage(
      `This file stays at ${describeTarget(used)}: a "// nir-analyzer:" comment in it overrides your choice.`,
    );
  }
}
