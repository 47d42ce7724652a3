// The Explorer's tree of a pass log: its shaders, and the passes that changed each.

import * as vscode from 'vscode';
import type { Services } from '../follower';
import type { Pass, ShaderParams, Timeline } from '../protocol';
import { SECTION } from '../server';

const VIEW = `${SECTION}.passes`;
const PAUSE_MS = 300;

const VERDICT_ICONS = {
  same: new vscode.ThemeIcon('check'),
  differs: new vscode.ThemeIcon('bug', new vscode.ThemeColor('errorForeground')),
  unknown: new vscode.ThemeIcon('question', new vscode.ThemeColor('editorWarning.foreground')),
};

/** It is also the argument of the commands in its menu. */
type Item = vscode.TreeItem & { children?: Item[] } & Partial<ShaderParams>;

export class PassTree {
  private readonly changed = new vscode.EventEmitter<void>();
  private shown = { uri: '', timelines: [] as Timeline[] };
  private asked: { document?: vscode.TextDocument; version?: number } = {};
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly services: Services) {
    services.context.subscriptions.push(
      this.changed,
      vscode.window.registerTreeDataProvider<Item>(VIEW, {
        onDidChangeTreeData: this.changed.event,
        getChildren: (item) => (item ? item.children : this.roots()),
        getTreeItem: (item) => item,
      }),
      services.source.onDidChange(() => {
        this.follow();
      }),
      services.server.onDidChange(() => {
        this.refresh();
      }),
      new vscode.Disposable(() => {
        clearTimeout(this.timer);
      }),
    );
    this.follow();
  }

  async show(): Promise<void> {
    await this.load();
    if (this.shown.timelines.length === 0) {
      throw new Error('This is not a pass log. Mesa prints one with NIR_DEBUG=print.');
    }
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  refresh(): void {
    this.asked = {};
    this.follow();
  }

  private follow(): void {
    const document = this.services.source.place?.document;
    if (document !== this.asked.document || document?.version !== this.asked.version) {
      this.dropVerdicts();
      clearTimeout(this.timer);
      // An edit fails the request and brings another; a server that fails says so itself.
      this.timer = setTimeout(() => void this.load().catch(() => undefined), PAUSE_MS);
    }
  }

  private roots(): Item[] {
    return this.shown.timelines.map((timeline, index) => timelineItem(timeline, this.shown.uri, index));
  }

  /** At once, since they may not hold for the new text. */
  private dropVerdicts(): void {
    for (const timeline of this.shown.timelines.filter(({ verdicts }) => verdicts !== null)) {
      timeline.verdicts = null;
      timeline.passes = timeline.passes.map((pass) => ({ ...pass, verdict: null }));
      this.changed.fire();
    }
  }

  private async load(): Promise<void> {
    const document = this.services.source.place?.document;
    const asked = (this.asked = { document, version: document?.version });
    const uri = document?.uri.toString();
    const log = uri === undefined ? undefined : await this.services.server.request('passes', { textDocument: { uri } });
    if (asked === this.asked && asked.version === document?.version) {
      this.shown = { uri: uri ?? '', timelines: log?.timelines ?? [] };
      this.changed.fire();
      await vscode.commands.executeCommand('setContext', `${SECTION}.isPassLog`, this.shown.timelines.length > 0);
    }
  }
}

function timelineItem(timeline: Timeline, uri: string, index: number): Item {
  const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const isFaulty = timeline.firstInvalid !== null || timeline.passes.some(({ verdict }) => verdict?.name === 'differs');
  return Object.assign(new vscode.TreeItem(timeline.title), {
    id: `${uri} ${timeline.title}`,
    description: [timeline.verdicts, timeline.summary].filter(Boolean).join(' · '),
    iconPath: new vscode.ThemeIcon(isFaulty ? 'error' : 'symbol-module'),
    collapsibleState: isFaulty || index === 0 ? Expanded : Collapsed,
    children: timeline.passes.map((pass) => passItem(pass, uri)),
  });
}

function passItem(pass: Pass, uri: string): Item {
  const place = { textDocument: { uri }, position: pass.range.start };
  const verdict = pass.verdict && `${pass.verdict.name}: ${pass.verdict.reason}`;
  return Object.assign(new vscode.TreeItem(pass.name), place, {
    description: [verdict, pass.summary].filter(Boolean).join(' · '),
    tooltip: verdict ?? pass.error?.message,
    iconPath: pass.verdict && !pass.error ? VERDICT_ICONS[pass.verdict.name] : new vscode.ThemeIcon(icon(pass)),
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
