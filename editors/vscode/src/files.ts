// Read-only files that the extension makes up, and the names and tabs of any file.

import path from 'node:path';
import * as vscode from 'vscode';

export const DUMP_SCHEME = 'nir-log';

/** A file system, since VS Code restores no tab of a mere content provider. */
export class VirtualFiles implements vscode.FileSystemProvider {
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  private time = Date.now();

  constructor(
    context: vscode.ExtensionContext,
    scheme: string,
    private readonly read: (uri: vscode.Uri) => string | Promise<string>,
  ) {
    const options = { isReadonly: true, isCaseSensitive: true };
    context.subscriptions.push(this.changed, vscode.workspace.registerFileSystemProvider(scheme, this, options));
  }

  reload(uris: vscode.Uri[]): void {
    this.time += 1;
    this.changed.fire(uris.map((uri) => ({ uri, type: vscode.FileChangeType.Changed })));
  }

  stat(): vscode.FileStat {
    return { type: vscode.FileType.File, ctime: 0, mtime: this.time, size: 0 };
  }

  /** The byte-order mark overrides the user's default encoding. */
  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    return Buffer.from(`\ufeff${await this.read(uri)}`);
  }

  readonly watch = () => vscode.Disposable.from();
  readonly readDirectory = () => [];
  readonly createDirectory = refuse;
  readonly writeFile = refuse;
  readonly delete = refuse;
  readonly rename = refuse;
}

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions();
}

export function nameOf(uri: vscode.Uri | string): string {
  return path.posix.basename(vscode.Uri.parse(uri.toString()).path);
}

/** For the dump of a log on disk, whose URI goes on below the log's, the log's name. */
export function fileNameOf(uri: string): string {
  const parsed = vscode.Uri.parse(uri);
  return nameOf(parsed.scheme === DUMP_SCHEME ? vscode.Uri.joinPath(parsed, '..') : parsed);
}

export function filesOf({ input }: vscode.Tab): vscode.Uri[] {
  if (input instanceof vscode.TabInputTextDiff) {
    return [input.original, input.modified];
  }
  return input instanceof vscode.TabInputText ? [input.uri] : [];
}

export function filesInTabs(): vscode.Uri[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.flatMap(filesOf));
}

export function hasTab(uri: vscode.Uri | string): boolean {
  return filesInTabs().some((shown) => shown.toString() === uri.toString());
}
