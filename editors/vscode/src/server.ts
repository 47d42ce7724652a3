// Runs the language server, keeps its settings current, and sends it requests.

import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import {
  CancellationToken,
  type LanguageClient,
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  type StaticFeature,
  WorkDoneProgress,
} from 'vscode-languageclient/node';
import { Choices } from './choices';
import { Connection } from './connection';
import { DUMP_SCHEME } from './files';
import { locateServer } from './locate-server';
import type { LogResults, LogState, MoreParams, Results, ShaderParams, TargetChoice, Targets } from './protocol';
import { messageOf, withoutLinks } from './text/plain';

export const SECTION = 'nir-analyzer';
const STOPPED_BY_EDIT = 'Stopped, since the text has changed.';
const NOT_RUNNING = 'The server is not running. Run "NIR: Restart Server".';
/** A server that ends is started again, until that has happened so often in so short a time. */
const MOST_CRASHES = 5;
const CRASH_MINUTES = 3;

/** Tells the server that we have the commands of these lenses. */
const PASS_LENSES: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { commands: { commands: [`${SECTION}.goToPass`, `${SECTION}.showPassDiff`] } };
  },
  initialize: () => undefined,
  getState: () => ({ kind: 'static' }),
  clear: () => undefined,
};

export function settings(scope?: vscode.TextDocument): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration(SECTION, scope);
}

function serverSettings(choices: Choices): Record<string, unknown> {
  const all = settings();
  const names = ['target', 'wave', 'hints', 'lens', 'sourceDirs'];
  const own = Object.fromEntries(names.map((name) => [name, all.get(name)]));
  return { ...own, files: choices.all };
}

/** VS Code pads a hint so thinly that `%1` followed by `2 VGPR` reads as `%12`. */
function setApart(hint: vscode.InlayHint): vscode.InlayHint {
  if (typeof hint.label === 'string') {
    hint.label = `  ${hint.label}`;
  }
  return hint;
}

export class Server {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when earlier answers no longer hold, although no document has changed. */
  readonly onDidChange = this.changed.event;
  private readonly started = new vscode.EventEmitter<void>();
  readonly onDidStart = this.started.event;
  private readonly logChanged = new vscode.EventEmitter<LogState>();
  readonly onDidChangeLog = this.logChanged.event;
  readonly output = vscode.window.createOutputChannel(SECTION);
  /** Why the server is not running, once it has failed. */
  problem: string | undefined;
  private connection: Connection | undefined;
  private client: Promise<LanguageClient> | undefined;
  private crashes: number[] = [];
  readonly choices: Choices;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.choices = new Choices(context.globalState);
    context.subscriptions.push(
      this.changed,
      this.started,
      this.logChanged,
      this.output,
      // An untitled document's name goes to the next one.
      vscode.workspace.onDidCloseTextDocument(async ({ uri, isClosed }) => {
        if (uri.scheme === 'untitled' && isClosed) {
          await this.choose(uri, {});
        }
      }),
      vscode.workspace.onDidChangeConfiguration(async (event) => {
        if ((this.client ?? this.problem) && event.affectsConfiguration(`${SECTION}.server.path`)) {
          this.restart();
        } else if (event.affectsConfiguration(SECTION)) {
          await this.sendSettings();
        }
      }),
    );
  }

  get isStarting(): boolean {
    return this.problem === undefined && !this.connection?.client.isRunning();
  }

  /** Does nothing the second time, so that a missing server is reported once. */
  start(): void {
    this.connected().catch(() => undefined);
  }

  restart(): void {
    this.crashes = [];
    this.replace();
  }

  async stop(): Promise<void> {
    const { connection } = this;
    this.connection = this.client = undefined;
    await connection?.stop();
  }

  async choose(uri: vscode.Uri, choice: TargetChoice): Promise<void> {
    await this.choices.set(uri, choice);
    await this.sendSettings();
  }

  private async sendSettings(): Promise<void> {
    const client = await this.client?.catch(() => undefined);
    await client?.sendNotification('workspace/didChangeConfiguration', { settings: serverSettings(this.choices) });
    this.changed.fire();
  }

  async targets(): Promise<Targets> {
    return (await this.connected()).sendRequest(`${SECTION}/targets`);
  }

  /** Waits for an answer, by when the server has asked for the open GLSL files. */
  async ready(): Promise<void> {
    await this.targets();
  }

  /** Has the server show a GLSL file with the log that was just captured from it. */
  async captured(source: vscode.Uri, log: vscode.Uri, folder: vscode.Uri): Promise<void> {
    const params = { textDocument: { uri: source.toString() }, log: log.toString(), folder: folder.toString() };
    await (await this.connected()).sendRequest(`${SECTION}/captured`, params);
  }

  program(): string {
    // The manifest restricts this setting, so VS Code leaves out the value of a workspace that is not trusted.
    const configured = settings().get('server.path', '');
    return locateServer(configured, this.context.extensionPath, process.env.PATH ?? '');
  }

  async request<M extends keyof Results>(
    method: M,
    params: ShaderParams & MoreParams,
    token = CancellationToken.None,
  ): Promise<Results[M]> {
    const client = await this.connected();
    const result = await client.sendRequest<Results[M] | null>(`${SECTION}/${method}`, params, token);
    if (result === null) {
      throw new Error('There is no shader here.');
    }
    return result;
  }

  async requestLog<M extends keyof LogResults>(method: M, uri: string, dump?: number): Promise<LogResults[M]> {
    return (await this.connected()).sendRequest(`${SECTION}/${method}`, { uri, dump });
  }

  /** Shows the request's progress with a button that cancels it, and then gives nothing. */
  async longRequest<M extends 'verify' | 'values'>(
    title: string,
    method: M,
    params: ShaderParams & MoreParams,
  ): Promise<Results[M] | undefined> {
    const uri = vscode.Uri.parse(params.textDocument.uri);
    const document = uri.scheme === DUMP_SCHEME ? undefined : await vscode.workspace.openTextDocument(uri);
    const client = await this.connected();
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    return vscode.window.withProgress(options, async (progress, token) => {
      const workDoneToken = randomUUID();
      let shown = 0;
      const listener = client.onProgress(WorkDoneProgress.type, workDoneToken, (step) => {
        if (step.kind === 'report') {
          const { message, percentage = shown } = step;
          progress.report({ message, increment: percentage - shown });
          shown = percentage;
        }
      });
      try {
        const result = await this.request(method, { ...params, workDoneToken }, token);
        // The server may not have heard of the last edit yet.
        if (document && (result.version !== document.version || document.isClosed)) {
          throw new Error(STOPPED_BY_EDIT);
        }
        return result;
      } catch (error) {
        if (token.isCancellationRequested) {
          return undefined;
        }
        const isEdited = error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified;
        throw isEdited ? new Error(STOPPED_BY_EDIT) : error;
      } finally {
        listener.dispose();
      }
    });
  }

  private connected(): Promise<LanguageClient> {
    return this.problem === undefined ? (this.client ??= this.launch()) : Promise.reject(new Error(NOT_RUNNING));
  }

  private replace(): void {
    void this.stop();
    this.setProblem(undefined);
    this.start();
  }

  private async launch(): Promise<LanguageClient> {
    let program, connection;
    try {
      program = this.program();
      connection = this.connection = this.connect(program);
    } catch (error) {
      this.setProblem(messageOf(error));
      throw new Error(NOT_RUNNING, { cause: error });
    }
    const reason = await connection.start();
    if (connection !== this.connection) {
      // It was restarted or stopped in the meantime.
      return this.client ?? Promise.reject(new Error(NOT_RUNNING));
    }
    if (reason !== undefined) {
      this.setProblem(`The server ${program} ${reason}. The setting ${SECTION}.server.path chooses the program.`);
      throw new Error(NOT_RUNNING);
    }
    void this.restartOnCrash(connection, program);
    this.started.fire();
    this.changed.fire();
    return connection.client;
  }

  private connect(program: string): Connection {
    const connection = new Connection(SECTION, program, {
      documentSelector: [{ language: 'nir' }],
      initializationOptions: () => serverSettings(this.choices),
      outputChannel: this.output,
      middleware: {
        provideInlayHints: async (document, range, token, next) => (await next(document, range, token))?.map(setApart),
      },
    });
    const { client } = connection;
    client.registerFeature(PASS_LENSES);
    client.onNotification(`${SECTION}/logChanged`, this.logChanged.fire.bind(this.logChanged));
    client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      const show =
        type <= MessageType.Warning ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
      void show(withoutLinks(message));
    });
    return connection;
  }

  private async restartOnCrash(connection: Connection, program: string): Promise<void> {
    const reason = await connection.ended;
    if (connection !== this.connection) {
      return;
    }
    this.output.appendLine(`The server ${reason}.`);
    this.crashes = [...this.crashes.filter((time) => time > Date.now() - CRASH_MINUTES * 60_000), Date.now()];
    if (this.crashes.length < MOST_CRASHES) {
      this.replace();
      return;
    }
    void this.stop();
    this.setProblem(`The server ${program} ${reason}, and has stopped ${MOST_CRASHES} times in a short while.`);
  }

  private setProblem(problem: string | undefined): void {
    this.problem = problem;
    this.changed.fire();
  }
}
