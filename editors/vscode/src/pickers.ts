// Lets the user choose a target and a wave size for one file.

import * as vscode from 'vscode';
import type { Services } from './follower';
import type { Target, TargetChoice } from './protocol';
import type { Server } from './server';
import { paramsAt, type Place } from './source';
import { describeTarget } from './text/listing';
import { isFoundBy } from './text/search';

const AUTO = { label: 'auto', description: 'as the setting or the log says', value: undefined };

function otherNames({ aliases, family, products }: Target): Pick<vscode.QuickPickItem, 'description' | 'detail'> {
  return { description: aliases.join(', '), detail: [family, products].filter(Boolean).join(' · ') };
}

export async function selectTarget({ server, source }: Services): Promise<void> {
  const place = source.require();
  const { target, wave } = server.choices.of(place.document.uri);
  const { targets } = await server.targets();
  const items = targets.map((known) => ({ label: known.name, value: known.name, ...otherNames(known) }));
  const picked = await pick(target, [AUTO, ...items], 'The chip to compile for, by its name, family or product');
  if (picked) {
    const sizes = targets.find(({ name }) => name === picked.value)?.waveSizes;
    await apply(server, place, { target: picked.value, wave: sizes?.find((size) => size === wave) });
  }
}

export async function selectWave({ server, source }: Services): Promise<void> {
  const place = source.require();
  const { target, wave } = server.choices.of(place.document.uri);
  const used = await server.request('target', paramsAt(place));
  if (used.waveSizes.length < 2) {
    const only = `${used.target} has only waves of ${used.wave}.`;
    void vscode.window.showInformationMessage(used.wave ? only : 'Select a target first.');
    return;
  }
  const items = used.waveSizes.map((size) => ({ label: `wave${size}`, value: size }));
  const picked = await pick(wave, [AUTO, ...items], 'The wave size');
  if (picked) {
    await apply(server, place, { target, wave: picked.value });
  }
}

export async function pickOtherTarget(server: Server): Promise<TargetChoice | undefined> {
  const { targets } = await server.targets();
  const items = targets.flatMap((known) =>
    known.waveSizes.map((wave) => {
      const choice = { target: known.name, wave: known.waveSizes.length > 1 ? wave : undefined };
      return { label: describeTarget({ target: known.name, wave }), choice, ...otherNames(known) };
    }),
  );
  return (await search(items, 'The target to compare with'))?.choice;
}

function pick<Value>(
  current: Value | undefined,
  items: (vscode.QuickPickItem & { value: Value | undefined })[],
  placeHolder: string,
): Thenable<{ value: Value | undefined } | undefined> {
  return search(
    items.map((item) => ({ ...item, iconPath: new vscode.ThemeIcon(item.value === current ? 'check' : 'blank') })),
    placeHolder,
  );
}

/** VS Code's own search skips characters, and so would find `9070` in `HD 7970, HD 7950, R9 280`. */
function search<Item extends vscode.QuickPickItem>(items: Item[], placeholder: string): Promise<Item | undefined> {
  const picker = Object.assign(vscode.window.createQuickPick<Item>(), { items, placeholder });
  picker.onDidChangeValue((typed) => {
    picker.items = items
      .filter(({ label, description, detail }) => isFoundBy(typed, [label, description, detail].join(',')))
      .map((item) => ({ ...item, alwaysShow: true }));
  });
  picker.show();
  return new Promise<Item | undefined>((resolve) => {
    picker.onDidAccept(() => {
      resolve(picker.selectedItems[0]);
    });
    picker.onDidHide(() => {
      resolve(undefined);
    });
  }).finally(() => {
    picker.dispose();
  });
}

async function apply(server: Server, place: Place, choice: TargetChoice): Promise<void> {
  await server.choose(place.document.uri, choice);
  const used = await server.request('target', paramsAt(place));
  const isOverridden =
    (choice.target !== undefined && used.targetSource === 'comment') ||
    (choice.wave !== undefined && used.waveSource === 'comment');
  if (isOverridden) {
    void vscode.window.showInformationMessage(
      `This file stays at ${describeTarget(used)}: a "// nir-analyzer:" comment in it overrides your choice.`,
    );
  }
}
