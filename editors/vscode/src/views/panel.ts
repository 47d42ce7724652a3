// A web view beside the source that draws the answer to one request.

import * as vscode from 'vscode';
import { Follower, type Services } from '../follower';
import type { ShaderMethod, ShaderResults } from '../protocol';
import type { FromPage, ToPage } from './messages';
import { page } from './page';

export class Panel<M extends ShaderMethod> {
  private readonly follower: Follower<M>;
  private panel: vscode.WebviewPanel | undefined;

  constructor(
    private readonly services: Services,
    method: M,
    private readonly title: string,
    private readonly script: string,
  ) {
    this.follower = new Follower(services, method, () => {
      this.sendAnswer();
    });
    services.context.subscriptions.push(
      services.source.onDidChange(() => {
        this.sendCursor();
      }),
    );
  }

  show(): void {
    this.panel ??= this.create();
    this.panel.reveal(undefined, true);
    this.follower.setActive(true);
  }

  private create(): vscode.WebviewPanel {
    const { context, source } = this.services;
    const folder = vscode.Uri.joinPath(context.extensionUri, 'webview');
    const panel = vscode.window.createWebviewPanel(
      `nir-analyzer.${this.script}`,
      this.title,
      { viewColumn: source.columnBeside, preserveFocus: true },
      { enableScripts: true, enableForms: false, localResourceRoots: [folder] },
    );
    const { webview } = panel;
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
    return panel;
  }

  private sendAnswer(): void {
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
