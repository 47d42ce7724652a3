// Runs the language server, keeps its settings current, and sends it requests.

import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import {
  CancellationToken,
  LanguageClient,
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  State,
  type StaticFeature,
  WorkDoneProgress,
} from 'vscode-languageclient/node';
import { Choices } from './choices';
import { locateServer } from './locate-server';
import type { MoreParams, Results, ShaderParams, TargetChoice, Targets } from './protocol';
import { messageOf, withoutLinks } from './text/plain';

export const SECTION = 'nir-analyzer';
const STOPPED_BY_EDIT = 'Stopped, since the text has changed.';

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
  private readonly output = vscode.window.createOutputChannel(SECTION);
  private client: Promise<LanguageClient> | undefined;
  readonly choices: Choices;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.choices = new Choices(context.globalState);
    context.subscriptions.push(
      this.changed,
      this.output,
      // An untitled document's name goes to the next one.
      vscode.workspace.onDidCloseTextDocument(async ({ uri, isClosed }) => {
        if (uri.scheme === 'untitled' && isClosed) {
          await this.choose(uri, {});
        }
      }),
      vscode.workspace.onDidChangeConfiguration(async (event) => {
        if (this.client && event.affectsConfiguration(`${SECTION}.server.path`)) {
          this.restart();
        } else if (event.affectsConfiguration(SECTION)) {
          await this.sendSettings();
        }
      }),
    );
  }

  /** Does nothing the second time, so that a missing server is reported once. */
  start(): void {
    void this.connected();
  }

  restart(): void {
    // A program that is no language server never finishes starting, so waiting for it could take forever.
    void this.stop();
    this.start();
  }

  async stop(): Promise<void> {
    const stopping = this.running();
    this.client = undefined;
    // A server that does not answer is killed, and the client reports that in the output.
    await (await stopping)?.dispose().catch(() => undefined);
  }

  async choose(uri: vscode.Uri, choice: TargetChoice): Promise<void> {
    await this.choices.set(uri, choice);
    await this.sendSettings();
  }

  private async sendSettings(): Promise<void> {
    const client = await this.running();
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

  /** Shows the request's progress with a button that cancels it, and then gives nothing. */
  async longRequest<M extends 'verify' | 'values'>(
    title: string,
    method: M,
    params: ShaderParams & MoreParams,
  ): Promise<Results[M] | undefined> {
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(params.textDocument.uri));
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
        if (result.version !== document.version || document.isClosed) {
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

  private async running(): Promise<LanguageClient | undefined> {
    const client = await this.client?.catch(() => undefined);
    return client?.isRunning() ? client : undefined;
  }

  private connected(): Promise<LanguageClient> {
    if (!this.client) {
      this.client = this.launch();
      this.client.catch((error: unknown) => this.offerHelp(error));
    }
    return this.client;
  }

  private async launch(): Promise<LanguageClient> {
    const client = new LanguageClient(
      SECTION,
      SECTION,
      { command: this.program() },
      {
        documentSelector: [{ language: 'nir' }],
        initializationOptions: () => serverSettings(this.choices),
        outputChannel: this.output,
        middleware: {
          provideInlayHints: async (document, range, token, next) =>
            (await next(document, range, token))?.map(setApart),
        },
      },
    );
    client.registerFeature(PASS_LENSES);
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) {
        this.changed.fire();
      }
    });
    client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      const show =
        type <= MessageType.Warning ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
      void show(withoutLinks(message));
    });
    await client.start();
    return client;
  }

  private async offerHelp(error: unknown): Promise<void> {
    const choice = await vscode.window.showErrorMessage(withoutLinks(messageOf(error)), 'Try Again', 'Open Settings');
    if (choice === 'Try Again') {
      this.restart();
    } else if (choice === 'Open Settings') {
      await vscode.commands.executeCommand('workbench.action.openSettings', `${SECTION}.server.path`);
    }
  }
}
