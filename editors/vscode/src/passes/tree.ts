// The Explorer's tree of a pass log: its shaders, and the passes that changed each.

import * as vscode from 'vscode';
import type { Services } from '../follower';
import type { Pass, ShaderParams, Timeline } from '../protocol';
import { SECTION } from '../server';

const VIEW = `${SECTION}.passes`;
const PAUSE_MS = 300;

/** It is also the argument of the commands in its menu. */
type Item = vscode.TreeItem & { children?: Item[] } & Partial<ShaderParams>;

export class PassTree {
  private readonly changed = new vscode.EventEmitter<void>();
  private roots: Item[] = [];
  private asked: { document?: vscode.TextDocument; version?: number } = {};
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly services: Services) {
    services.context.subscriptions.push(
      this.changed,
      vscode.window.registerTreeDataProvider<Item>(VIEW, {
        onDidChangeTreeData: this.changed.event,
        getChildren: (item) => (item ? item.children : this.roots),
        getTreeItem: (item) => item,
      }),
      services.source.onDidChange(() => {
        this.follow();
      }),
      services.server.onDidChange(() => {
        this.asked = {};
        this.follow();
      }),
      new vscode.Disposable(() => {
        clearTimeout(this.timer);
      }),
    );
    this.follow();
  }

  async show(): Promise<void> {
    await this.load();
    if (this.roots.length === 0) {
      throw new Error('This is not a pass log. Mesa prints one with NIR_DEBUG=print.');
    }
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  private follow(): void {
    const document = this.services.source.place?.document;
    if (document !== this.asked.document || document?.version !== this.asked.version) {
      clearTimeout(this.timer);
      // An edit fails the request and brings another; a server that fails says so itself.
      this.timer = setTimeout(() => void this.load().catch(() => undefined), PAUSE_MS);
    }
  }

  private async load(): Promise<void> {
    const document = this.services.source.place?.document;
    const asked = (this.asked = { document, version: document?.version });
    const uri = document?.uri.toString();
    const log = uri === undefined ? undefined : await this.services.server.request('passes', { textDocument: { uri } });
    if (asked === this.asked) {
      this.roots = log?.timelines.map((timeline, index) => timelineItem(timeline, uri ?? '', index)) ?? [];
      this.changed.fire();
      await vscode.commands.executeCommand('setContext', `${SECTION}.isPassLog`, this.roots.length > 0);
    }
  }
}

function timelineItem(timeline: Timeline, uri: string, index: number): Item {
  const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const isInvalid = timeline.firstInvalid !== null;
  return Object.assign(new vscode.TreeItem(timeline.title), {
    id: `${uri} ${timeline.title}`,
    description: timeline.summary,
    iconPath: new vscode.ThemeIcon(isInvalid ? 'error' : 'symbol-module'),
    collapsibleState: isInvalid || index === 0 ? Expanded : Collapsed,
    children: timeline.passes.map((pass) => passItem(pass, uri)),
  });
}

function passItem(pass: Pass, uri: string): Item {
  const place = { textDocument: { uri }, position: pass.range.start };
  return Object.assign(new vscode.TreeItem(pass.name), place, {
    description: pass.summary,
    tooltip: pass.error?.message,
    iconPath: new vscode.ThemeIcon(icon(pass)),
    contextValue: pass.previous === null ? 'first' : 'pass',
    command: { title: 'Go to Pass', command: `${SECTION}.goToPass`, arguments: [place] },
  });
}

function icon({ error, instructionChange }: Pass): string {
  if (error) {
    return 'error';
  }
  if (!instructionChange) {
    return 'dash';
  }
  return instructionChange > 0 ? 'arrow-small-up' : 'arrow-small-down';
}
