import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, test } from 'node:test';
import { EXECUTABLE, locateServer } from '../../src/locate-server';

const root = mkdtempSync(path.join(tmpdir(), 'nir-locate-'));
after(() => {
  rmSync(root, { recursive: true });
});

function install(folder: string): string {
  const file = path.join(root, folder, EXECUTABLE);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, '', { mode: 0o755 });
  return file;
}

const [chosen, carried, installed] = [install('chosen'), install('full/server'), install('bin')];
const [full, bare, bin] = [path.join(root, 'full'), path.join(root, 'bare'), path.join(root, 'bin')];

test('the setting comes first, then the extension, then the PATH', () => {
  assert.equal(locateServer(chosen, full, bin), chosen);
  assert.equal(locateServer('', full, bin), carried);
  assert.equal(locateServer('', bare, root + path.delimiter + bin), installed);
});

test('a missing server comes with a way to install it', () => {
  assert.throws(() => locateServer('', bare, root), /cargo install/);
});

test('a wrong setting is reported, not passed over', () => {
  assert.throws(() => locateServer(bin, full, bin), /server\.path/);
});

test('relative paths are not followed', () => {
  assert.throws(() => locateServer(path.relative('.', chosen), full, bin), /absolute/);
  assert.throws(() => locateServer('', bare, path.relative('.', bin)), /not on the PATH/);
});
