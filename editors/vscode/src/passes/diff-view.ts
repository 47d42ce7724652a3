// Shows two versions of a shader in VS Code's own diff editor. Each is kept in a file, so that it outlasts its log's
// tab, edits of the log and a reload.

import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { hasTab, VirtualFiles } from '../files';
import type { Notes } from '../notes';
import type { Diff, Version } from '../protocol';

const SCHEME = 'nir-analyzer-diff';
/** A closed tab can be opened again, and windows without a folder share their storage. */
const KEPT_MS = 24 * 60 * 60 * 1000;

/** The manifest gives this name a language with NIR's colours but without the server, whose hints would differ. */
function uriOf(id: string): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: '/NIR diff', query: id });
}

export class DiffView {
  private readonly folder: string;

  constructor(context: vscode.ExtensionContext, notes: Notes) {
    this.folder = path.join((context.storageUri ?? context.globalStorageUri).fsPath, 'diffs');
    new VirtualFiles(context, SCHEME, async (uri) => {
      const stored = await readFile(path.join(this.folder, path.basename(uri.query)), 'utf8').catch(() => {
        throw new Error('This diff is no longer kept. Show it again from its log.');
      });
      const version = JSON.parse(stored) as Version;
      notes.show(uri, version.notes);
      return version.text;
    });
  }

  /** `files` are the names of those that the two versions are from. */
  async show({ before, after }: Diff, files: string[]): Promise<void> {
    if (before.text === after.text) {
      void vscode.window.showInformationMessage('Nothing differs but the numbering.');
      return;
    }
    const unnamed = [...new Set(files)].filter((file) => file !== before.title && file !== after.title);
    const title = `${before.title} ↔ ${after.title}${unnamed.length > 0 ? ` (${unnamed.join(', ')})` : ''}`;
    const line = after.notes.find(({ marked }) => marked)?.line;
    const options = line === undefined ? {} : { selection: new vscode.Range(line, 0, line, 0) };
    await mkdir(this.folder, { recursive: true });
    await vscode.commands.executeCommand(
      'vscode.diff',
      await this.keep(before),
      await this.keep(after),
      title,
      options,
    );
    await this.discardOld();
  }

  private async keep(version: Version): Promise<vscode.Uri> {
    const id = randomUUID();
    await writeFile(path.join(this.folder, id), JSON.stringify(version));
    return uriOf(id);
  }

  private async discardOld(): Promise<void> {
    for (const id of await readdir(this.folder)) {
      const file = path.join(this.folder, id);
      if (!hasTab(uriOf(id)) && (await stat(file)).mtimeMs < Date.now() - KEPT_MS) {
        await rm(file, { force: true });
      }
    }
  }
}
