// The target and the wave size that were picked for each file, kept across reloads.

import type * as vscode from 'vscode';
import type { TargetChoice } from './protocol';

const KEY = 'targets';

export class Choices {
  constructor(private readonly state: vscode.Memento) {}

  /** By URI, as the server's `files` setting takes them. */
  get all(): Record<string, TargetChoice> {
    return this.state.get(KEY, {});
  }

  of(uri: vscode.Uri): TargetChoice {
    return this.all[uri.toString()] ?? {};
  }

  async set(uri: vscode.Uri, choice: TargetChoice): Promise<void> {
    const entries = Object.entries({ ...this.all, [uri.toString()]: choice });
    const chosen = entries.filter(([, { target, wave }]) => target !== undefined || wave !== undefined);
    await this.state.update(KEY, Object.fromEntries(chosen));
  }
}
