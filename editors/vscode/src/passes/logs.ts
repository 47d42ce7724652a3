// Logs that the server reads from disk: those that are too large for an editor, compressed or archived.

import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { DUMP_SCHEME, filesInTabs, filesOf, nameOf, VirtualFiles } from '../files';
import type { Services } from '../follower';
import type { Log, LogResults, LogState } from '../protocol';
import { CHARACTERS_SEARCHED, hasNir } from '../text/dump';
import { messageOf, oneLine, withoutLinks } from '../text/plain';

const KEY = 'logs';
/** VS Code keeps larger files from extensions. */
const LARGEST_DOCUMENT = 50 << 20;
/** VS Code drops a click on a row while it draws the tree again, so that should be seldom. */
const PAUSE_MS = 1000;
/** An archive of Intel's, or a compressed file whose name does not say that it is something else. */
const PACKED = /(?:\.mda\.tar|(?:\/[^./]+|\.(?:nir|log|txt|mda\.tar)(?:\.\d+)?)\.(?:gz|xz|zst))$/i;

export class Logs {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** By URI. */
  readonly all = new Map<string, Log>();
  /** Where in its log each dump is that has been read, by its URI. */
  readonly dumps = new Map<string, Omit<LogResults['dump'], 'text'>>();
  private readonly files: VirtualFiles;
  /** The logs whose shaders have to be asked for again. */
  private readonly outdated = new Set<string>();
  private isUpdating = false;

  /** `onOpen` is for a log that the user has just opened. */
  constructor(
    private readonly services: Services,
    private readonly onOpen: () => Promise<void>,
  ) {
    const { context, server } = services;
    this.files = new VirtualFiles(context, DUMP_SCHEME, (uri) => this.readDump(uri.toString()));
    context.subscriptions.push(
      this.changed,
      server.onDidChangeLog(this.accept.bind(this)),
      server.onDidStart(() => {
        // A new server counts generations from the start.
        this.all.clear();
        for (const uri of this.remembered) {
          this.read(uri).catch((error: unknown) => {
            this.show({ uri, state: 'failed', percent: 0, generation: 0, message: messageOf(error), shaders: [] });
          });
        }
      }),
      vscode.window.tabGroups.onDidChangeTabs(({ opened }) => {
        opened.flatMap(filesOf).forEach(this.notice.bind(this));
      }),
    );
    filesInTabs().forEach(this.notice.bind(this));
    if (this.remembered.length > 0) {
      server.start();
    }
  }

  private get remembered(): string[] {
    return this.services.context.workspaceState.get(KEY, []);
  }

  /** Asks for a file if it gets none. */
  async open(file?: vscode.Uri): Promise<void> {
    const [uri] = file ? [file] : ((await vscode.window.showOpenDialog({ title: 'Open a Mesa log' })) ?? []);
    if (uri) {
      await this.read(uri.toString());
      await this.onOpen();
    }
  }

  async read(uri: string): Promise<void> {
    this.accept(await this.services.server.requestLog('openLog', uri));
  }

  async stop(uri: string): Promise<void> {
    this.accept(await this.services.server.requestLog('stopLog', uri));
  }

  async close(uri: string): Promise<void> {
    await this.services.server.requestLog('closeLog', uri).catch(() => undefined);
    this.all.delete(uri);
    await this.services.context.workspaceState.update(
      KEY,
      this.remembered.filter((other) => other !== uri),
    );
    this.changed.fire();
  }

  /** For what the server does not announce, such as verdicts. */
  refresh(): void {
    this.all.forEach(this.accept.bind(this));
  }

  private async readDump(uri: string): Promise<string> {
    try {
      const { text, ...place } = await this.services.server.requestLog('dump', uri);
      this.dumps.set(uri, place);
      return text;
    } catch (error) {
      // If a tab cannot be read again, VS Code keeps its old text and says nothing.
      if (this.dumps.delete(uri)) {
        return `// ${oneLine(messageOf(error))}\n`;
      }
      throw error;
    }
  }

  private accept(state: LogState | null): void {
    if (state) {
      // The server names a log in its own spelling if a dump's tab has opened it.
      const uri = vscode.Uri.parse(state.uri).toString();
      if (!this.all.has(uri)) {
        this.show({ ...state, uri, shaders: [] });
      }
      this.outdated.add(uri);
      void this.update();
    }
  }

  private async update(): Promise<void> {
    if (this.isUpdating) {
      return;
    }
    this.isUpdating = true;
    // The loop also meets what is added in the meantime.
    for (const uri of this.outdated) {
      this.outdated.delete(uri);
      const log = await this.services.server.requestLog('logShaders', uri).catch(() => null);
      if (log && this.all.has(uri)) {
        this.show({ ...log, uri });
        await sleep(log.state === 'reading' && log.shaders.length > 0 ? PAUSE_MS : 0);
      }
    }
    this.isUpdating = false;
  }

  private show(log: Log): void {
    if (log.generation !== this.all.get(log.uri)?.generation) {
      this.files.reload(filesInTabs().filter(({ scheme }) => scheme === DUMP_SCHEME));
    }
    this.all.set(log.uri, log);
    if (!this.remembered.includes(log.uri)) {
      void this.services.context.workspaceState.update(KEY, [...this.remembered, log.uri]);
    }
    this.changed.fire();
  }

  /** A tab is all that an extension sees of such a file. */
  private notice(uri: vscode.Uri): void {
    if (uri.scheme === 'file' && !this.remembered.includes(uri.toString())) {
      this.offer(uri).catch((error: unknown) => vscode.window.showWarningMessage(withoutLinks(messageOf(error))));
    }
  }

  private async offer(uri: vscode.Uri): Promise<void> {
    const name = withoutLinks(nameOf(uri));
    if (PACKED.test(uri.path)) {
      const question = `If ${name} is a log of Mesa's, nir-analyzer can list its shaders and passes.`;
      if (await vscode.window.showInformationMessage(question, 'Open Log')) {
        await this.open(uri);
      }
    } else if (await isLargeLog(uri.fsPath).catch(() => false)) {
      await this.open(uri);
      void vscode.window.showInformationMessage(
        `${name} is too large to check in one tab. Open its dumps from NIR Passes.`,
      );
    }
  }
}

async function isLargeLog(file: string): Promise<boolean> {
  const start = () => text(createReadStream(file, { end: CHARACTERS_SEARCHED }));
  return (await stat(file)).size > LARGEST_DOCUMENT && (file.endsWith('.nir') || hasNir(await start()));
}
