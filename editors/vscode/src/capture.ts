// Has the installed driver compile a GLSL file, on command and then whenever it is saved.

import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import type { Services } from './follower';
import { settings } from './server';
import { messageOf, withoutLinks } from './text/plain';

const OPEN_LOG = 'Open Log';

export class Captures {
  /** The files that are captured on saving, each with the way to stop its last capture. */
  private readonly followed = new Map<vscode.TextDocument, AbortController>();

  constructor(private readonly services: Services) {
    services.context.subscriptions.push(
      vscode.workspace.onDidSaveTextDocument(async (document) => {
        if (this.followed.has(document)) {
          await this.capture(document);
        }
      }),
      vscode.workspace.onDidCloseTextDocument((document) => {
        this.unfollow(document);
      }),
    );
  }

  async start(): Promise<void> {
    // A shader goes through glslang and the driver, neither of which is made for hostile input.
    if (!vscode.workspace.isTrusted) {
      throw new Error('Shaders are captured only in a trusted workspace.');
    }
    const document = activeShader();
    this.unfollow(document);
    if (!document.isDirty || (await document.save())) {
      await this.capture(document);
    }
  }

  async openLog(document = activeShader()): Promise<void> {
    const log = await vscode.workspace.openTextDocument(this.logOf(document)).then(undefined, () => {
      throw new Error('This file has not been captured.');
    });
    await vscode.window.showTextDocument(log, vscode.ViewColumn.Beside);
  }

  private unfollow(document: vscode.TextDocument): void {
    this.followed.get(document)?.abort();
    this.followed.delete(document);
  }

  private logOf({ uri }: vscode.TextDocument): vscode.Uri {
    const folder = createHash('sha256').update(uri.fsPath).digest('hex').slice(0, 12);
    const storage = this.services.context.globalStorageUri.fsPath;
    return vscode.Uri.file(path.join(storage, folder, `${path.basename(uri.fsPath)}.log`));
  }

  private async capture(document: vscode.TextDocument): Promise<void> {
    this.unfollow(document);
    const control = new AbortController();
    this.followed.set(document, control);
    const progress = { location: vscode.ProgressLocation.Window, title: 'Capturing the shader' };
    try {
      await vscode.window.withProgress(progress, () => this.run(document, control.signal));
    } catch (error) {
      if (!control.signal.aborted) {
        void vscode.window.showWarningMessage(withoutLinks(`The capture failed: ${complaintOf(error)}`));
      }
      return;
    }
    const { server } = this.services;
    await server.captured(document.uri, this.logOf(document), folderOf(document)).catch((error: unknown) => {
      if (!control.signal.aborted) {
        this.unfollow(document);
        void this.offerLog(document, messageOf(error));
      }
    });
  }

  private async run(document: vscode.TextDocument, signal: AbortSignal): Promise<void> {
    const { server } = this.services;
    const log = this.logOf(document).fsPath;
    await Promise.all([mkdir(path.dirname(log), { recursive: true }), server.ready()]);
    const words = ['capture', ...flags(document), '-o', log, document.uri.fsPath];
    await promisify(execFile)(server.program(), words, { cwd: folderOf(document).fsPath, signal });
  }

  private async offerLog(document: vscode.TextDocument, message: string): Promise<void> {
    if ((await vscode.window.showWarningMessage(withoutLinks(message), OPEN_LOG)) === OPEN_LOG) {
      await this.openLog(document);
    }
  }
}

function activeShader(): vscode.TextDocument {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.uri.scheme !== 'file' || document.languageId === 'nir') {
    throw new Error('Open a GLSL file first.');
  }
  return document;
}

function folderOf({ uri }: vscode.TextDocument): vscode.Uri {
  return vscode.workspace.getWorkspaceFolder(uri)?.uri ?? vscode.Uri.joinPath(uri, '..');
}

function flags(document: vscode.TextDocument): string[] {
  const own = settings(document).get<string[]>('capture.flags', []);
  const target = settings().get<string>('target', 'auto');
  return target === 'auto' || own.some((flag) => flag.startsWith('--target')) ? own : ['--target', target, ...own];
}

/** What the program said, without the command line that Node.js puts before it. */
function complaintOf(error: unknown): string {
  const said = (error as { stderr?: string }).stderr?.trim() ?? '';
  return said === '' ? messageOf(error) : said;
}
