// A web view beside the source that draws the answer to one request.

import * as vscode from 'vscode';
import { Follower, type Services } from '../follower';
import type { ShaderMethod, ShaderResults } from '../protocol';
import type { FromPage, ToPage } from './messages';
import { page } from './page';

export class Panel<M extends ShaderMethod> {
  private readonly follower: Follower<M>;
  private readonly type: string;
  private panel: vscode.WebviewPanel | undefined;

  constructor(
    private readonly services: Services,
    method: M,
    private readonly title: string,
    private readonly script: string,
  ) {
    this.type = `nir-analyzer.${script}`;
    this.follower = new Follower(services, method, () => {
      this.sendAnswer();
    });
    services.context.subscriptions.push(
      services.source.onDidChange(() => {
        this.sendCursor();
      }),
      vscode.window.registerWebviewPanelSerializer(this.type, {
        deserializeWebviewPanel: (panel) => {
          this.adopt(panel);
          return Promise.resolve();
        },
      }),
    );
  }

  show(): void {
    const where = { viewColumn: this.services.source.columnBeside, preserveFocus: true };
    if (this.panel) {
      this.panel.reveal(undefined, true);
    } else {
      this.adopt(vscode.window.createWebviewPanel(this.type, this.title, where));
    }
    this.follower.setActive(true);
  }

  /** VS Code restores a hidden panel only once it is shown, by when there may be a newer one. */
  private adopt(panel: vscode.WebviewPanel): void {
    this.panel?.dispose();
    this.panel = panel;
    const { context, source } = this.services;
    const folder = vscode.Uri.joinPath(context.extensionUri, 'webview');
    const { webview } = panel;
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    const address = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(folder, file)).toString();
    webview.html = page(webview.cspSource, address('style.css'), address(`${this.script}.js`));
    webview.onDidReceiveMessage(async (message: FromPage) => {
      if (message.kind === 'ready') {
        this.sendAnswer();
      } else if (message.kind === 'open') {
        await source.openBeside(message.location);
      } else if (source.place) {
        await source.jumpTo(message.line);
      }
    });
    panel.onDidChangeViewState(() => {
      this.follower.setActive(panel.visible);
    });
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.follower.setActive(false);
    });
    this.follower.setActive(panel.visible);
  }

  private sendAnswer(): void {
    if (this.panel) {
      this.panel.title = [this.title, this.follower.answer.file].filter(Boolean).join(': ');
    }
    this.send({ kind: 'answer', answer: this.follower.answer });
    this.sendCursor();
  }

  private sendCursor(): void {
    const { place } = this.services.source;
    if (place && this.follower.isCurrent) {
      this.send({ kind: 'cursor', line: place.line });
    }
  }

  private send(message: ToPage<ShaderResults[M]>): void {
    if (this.panel?.visible) {
      void this.panel.webview.postMessage(message);
    }
  }
}
