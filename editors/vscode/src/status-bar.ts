// The target and wave size in effect at the cursor, each a button for its picker; or that no server is running.

import * as vscode from 'vscode';
import { Follower, type Services } from './follower';

export function showStatus(services: Services): void {
  const target = createItem('target', 'NIR target', 'nir-analyzer.selectTarget', 101.2);
  const wave = createItem('wave', 'NIR wave size', 'nir-analyzer.selectWave', 101.1);
  const failure = createItem('failure', 'NIR server', 'nir-analyzer.explainFailure', 101.3);
  failure.text = '$(error) NIR server not running';
  failure.backgroundColor = new vscode.ThemeColor('statusBarItem.errorBackground');
  const starting = createItem('starting', 'NIR server starting', undefined, 101.3);
  starting.text = '$(loading~spin) NIR server starting';
  const follower = new Follower(services, 'target', update);

  function update(): void {
    const { result } = follower.answer;
    if (result) {
      const icon = result.targetConflict === null ? '$(chip)' : '$(warning)';
      target.text = `${icon} ${result.target}${result.targetSource === 'default' ? ' (default)' : ''}`;
      target.tooltip = [result.summary, result.targetConflict].filter(Boolean).join(', but ');
      wave.text = `wave${result.wave}`;
      wave.tooltip = 'Select the wave size';
    }
    failure.tooltip = services.server.problem;

    const isInNir = services.source.editors.length > 0;
    const hasFailed = services.server.problem !== undefined;
    const { isStarting } = services.server;
    const isRunning = isInNir && !hasFailed && !isStarting;
    follower.setActive(isInNir);
    showIf(failure, isInNir && hasFailed);
    showIf(starting, isInNir && isStarting);
    showIf(target, isRunning && result !== undefined);
    showIf(wave, isRunning && !!result?.wave);
  }

  services.context.subscriptions.push(
    target,
    wave,
    failure,
    starting,
    services.server.onDidChange(update),
    services.source.onDidChange(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
  );
  update();
}

function showIf(item: vscode.StatusBarItem, isShown: boolean): void {
  item[isShown ? 'show' : 'hide']();
}

function createItem(id: string, name: string, command: string | undefined, priority: number): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Right, priority);
  item.name = name;
  item.command = command;
  return item;
}
