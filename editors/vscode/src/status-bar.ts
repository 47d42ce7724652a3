// The target and wave size in effect at the cursor, each a button for its picker.

import * as vscode from 'vscode';
import { Follower, type Services } from './follower';

export function showStatus(services: Services): void {
  const target = createItem('target', 'NIR target', 'nir-analyzer.selectTarget', 101.2);
  const wave = createItem('wave', 'NIR wave size', 'nir-analyzer.selectWave', 101.1);
  const follower = new Follower(services, 'shader', update);

  function update(): void {
    const { problem, result } = follower.answer;
    const isGuess = result?.targetSource === 'default';
    const icon = result?.targetConflict ? '$(warning)' : '$(chip)';
    target.text = `${icon} ${result?.target ?? 'target'}${isGuess ? ' (default)' : ''}`;
    target.tooltip = problem ?? result?.summary;
    wave.text = result?.wave ? `wave${result.wave}` : 'wave';
    wave.tooltip = 'Select the wave size';

    const visible = services.source.editors.length > 0;
    follower.setActive(visible);
    for (const item of [target, wave]) {
      item[visible ? 'show' : 'hide']();
    }
  }

  services.context.subscriptions.push(
    target,
    wave,
    services.server.onDidChange(update),
    services.source.onDidChange(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
  );
  update();
}

function createItem(id: string, name: string, command: string, priority: number): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Right, priority);
  item.name = name;
  item.command = command;
  return item;
}
