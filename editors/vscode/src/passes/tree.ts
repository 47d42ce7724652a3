// The Explorer's tree of the pass log at the cursor, and of the logs that are open on disk. It follows the cursor.

import * as vscode from 'vscode';
import { DUMP_SCHEME } from '../files';
import { Follower, type Services } from '../follower';
import type { Timeline } from '../protocol';
import { SECTION } from '../server';
import { paramsAt } from '../source';
import { documentItem, type Item, logItem } from './items';
import { Logs } from './logs';

const VIEW = `${SECTION}.passes`;
const PAUSE_MS = 300;

export class PassTree {
  readonly logs: Logs;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly view: vscode.TreeView<Item>;
  private readonly cursor: Follower<'target'>;
  private shown = { uri: '', timelines: [] as Timeline[] };
  private asked: { document?: vscode.TextDocument; version?: number } = {};
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly services: Services) {
    this.logs = new Logs(services, () => this.focus());
    this.cursor = new Follower(services, 'target', this.selectCurrent.bind(this));
    this.view = vscode.window.createTreeView<Item>(VIEW, {
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getChildren: (item) => (item ? childrenOf(item) : this.roots()),
        getParent: (item) => item.parent,
        getTreeItem: (item) => Object.assign(new vscode.TreeItem(''), item),
      },
    });
    services.context.subscriptions.push(
      this.changed,
      this.view,
      this.view.onDidChangeVisibility(({ visible }) => {
        this.cursor.setActive(visible);
        this.selectCurrent();
      }),
      this.logs.onDidChange(() => void this.update()),
      services.source.onDidChange(this.follow.bind(this)),
      services.server.onDidChange(this.refresh.bind(this)),
      new vscode.Disposable(() => {
        clearTimeout(this.timer);
      }),
    );
    this.follow();
  }

  async show(): Promise<void> {
    await this.load();
    if (this.roots().length === 0) {
      throw new Error('This is not a pass log. Mesa prints one with NIR_DEBUG=print.');
    }
    await this.focus();
  }

  refresh(): void {
    this.asked = {};
    this.logs.refresh();
    this.follow();
  }

  private async focus(): Promise<void> {
    await this.update();
    await vscode.commands.executeCommand(`${VIEW}.focus`);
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
    const { uri, timelines } = this.shown;
    const onDisk = [...this.logs.all.values()].map((log) => logItem(this.services.server, log));
    return timelines.length > 0 ? [documentItem(uri, timelines), ...onDisk] : onDisk;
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
      await this.update();
      this.selectCurrent();
    }
  }

  private async update(): Promise<void> {
    this.changed.fire();
    const isPassLog = this.shown.timelines.length > 0 || this.shown.uri.startsWith(`${DUMP_SCHEME}:`);
    await vscode.commands.executeCommand('setContext', `${SECTION}.isPassLog`, isPassLog);
    await vscode.commands.executeCommand('setContext', `${SECTION}.hasPasses`, this.roots().length > 0);
  }

  /** A refresh of the tree can overtake this, and then brings another call. */
  private selectCurrent(): void {
    const select = async (item?: Item) => {
      if (item && this.view.visible && item.id !== this.view.selection[0]?.id) {
        await this.view.reveal(item);
      }
    };
    this.currentItem()
      .then(select)
      .catch(() => undefined);
  }

  /** A dump that changed nothing has no row, so the pass before it stands for it. */
  private async currentItem(): Promise<Item | undefined> {
    const { server, source } = this.services;
    const { place } = source;
    const uri = place?.document.uri.toString() ?? '';
    const onDisk = this.logs.dumps.get(uri);
    const dump = onDisk?.dump ?? (this.cursor.isCurrent ? this.cursor.answer.result?.dump : undefined);
    const logUri = onDisk ? vscode.Uri.parse(onDisk.log).toString() : uri;
    const log = this.roots().find(({ textDocument }) => textDocument.uri === logUri);
    if (!place || !log || dump === undefined || !this.view.visible) {
      return undefined;
    }
    const shaders = (await childrenOf(log)).filter((shader) => !onDisk || shader.dump === onDisk.shader);
    const rows = await Promise.all(shaders.map(async (shader) => (shader.children ? childrenOf(shader) : [shader])));
    const rowOf = (wanted: number) => rows.flat().find((row) => row.dump === wanted);
    return rowOf(dump) ?? rowOf((await server.request('findPass', { ...paramsAt(place), which: 'previous' })).dump);
  }
}

/** A server that fails says so itself. */
async function childrenOf(item: Item): Promise<Item[]> {
  return Promise.resolve(item.children?.() ?? []).catch(() => []);
}
