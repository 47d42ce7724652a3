// Finds the server's executable.

import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

export const EXECUTABLE = process.platform === 'win32' ? 'nir-analyzer.exe' : 'nir-analyzer';

const HOW_TO_INSTALL =
  'Install it with "cargo install --locked --path lsp" in a checkout of nir-analyzer, ' +
  'or set nir-analyzer.server.path.';

/** Relative paths are never tried: they would lead into the workspace, which may not be trusted. */
export function locateServer(configured: string, extensionFolder: string, searchPath: string): string {
  if (configured !== '') {
    const file = configured.replace(/^~(?=[/\\])/, homedir);
    if (isProgram(file)) {
      return file;
    }
    throw new Error(`nir-analyzer.server.path is not the absolute path of a program: ${configured}.`);
  }
  const found = findProgram(EXECUTABLE, path.join(extensionFolder, 'server') + path.delimiter + searchPath);
  if (found === undefined) {
    throw new Error(`The nir-analyzer server is not on the PATH. ${HOW_TO_INSTALL}`);
  }
  return found;
}

export function findProgram(name: string, searchPath: string): string | undefined {
  return searchPath
    .split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find(isProgram);
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return path.isAbsolute(file) && statSync(file).isFile();
  } catch {
    return false;
  }
}
