import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import type { MachineCode } from '../../src/protocol';
import { CHARACTERS_SEARCHED, hasNir } from '../../src/text/dump';
import { Listing } from '../../src/text/listing';
import { withoutLinks } from '../../src/text/plain';
import { page } from '../../src/views/page';

const start = { line: 0, character: 0 };
const CODE: MachineCode = {
  version: 1,
  shader: { range: { start, end: start }, stage: 'compute' },
  target: 'gfx900',
  wave: 64,
  targetSource: 'file',
  waveSource: 'file',
  targetConflict: null,
  code: 'ours',
  summary: 'gfx900 wave64 · 2 instructions · no spills',
  instructions: [
    { label: null, text: 'v_mov_b32 v0, 0x100', bytes: 'ff02007e00010000', lines: [7, 5] },
    { label: 'BB1', text: 's_endpgm', bytes: '000081bf', lines: [7] },
  ],
  unsupported: [{ line: 3, reason: 'two\nlines' }],
};

test('a listing has a row for each thing', () => {
  assert.deepEqual(new Listing(CODE, 'a.nir').text.split('\n'), [
    "; a.nir:1, compute shader: nir-analyzer's code",
    '; gfx900 wave64, 2 instructions',
    '; no spills',
    '; Not compiled, line 4: two lines',
    '',
    '  v_mov_b32 v0, 0x100 ; 7e0002ff 00000100',
    'BB1:',
    '  s_endpgm            ; bf810000',
    '',
  ]);
});

test("the driver's code is named, and has its live registers and its doubts", () => {
  const printed = { label: null, bytes: '000081bf', liveVgprs: 2, liveSgprs: 4 };
  const instructions: MachineCode['instructions'] = [
    { ...printed, text: 'v_not_b32 v0, v1', lines: [7], trace: 'computes' },
    { ...printed, text: 'v_not_b32 v1, v0', lines: [], trace: 'untraced' },
  ];
  const rows = new Listing({ ...CODE, code: 'driver', instructions }, 'a.nir').text.split('\n');
  assert.equal(rows[0], "; a.nir:1, compute shader: the driver's code");
  assert.deepEqual(rows.slice(5, 7), [
    '  v_not_b32 v0, v1 ; 2 VGPR, 4 SGPR',
    '  v_not_b32 v1, v0 ; 2 VGPR, 4 SGPR ; not traced',
  ]);
});

test('rows and lines are linked both ways', () => {
  const listing = new Listing(CODE, 'a.nir');
  assert.deepEqual(
    [7, 5, 3, 0].map((line) => listing.rowsOf(line)),
    [[5, 7], [5], [3], []],
  );
  assert.deepEqual(
    [5, 6].map((row) => listing.linesOf(row)),
    [[7, 5], []],
  );
});

test('a notification gets no link', () => {
  assert.equal(withoutLinks('no target [x](command:quit)'), 'no target [x] (command:quit)');
});

test('a page allows only its own script and style', () => {
  const load = () => page('https://styles', 'a.css', 'a.js');
  const html = load();
  const nonce = /<script nonce="(.+?)"/.exec(html)?.[1] ?? '';
  const policy = `default-src 'none'; base-uri 'none'; style-src https://styles; script-src 'nonce-${nonce}'`;
  assert.ok(html.includes(`content="${policy}"`));
  assert.ok(!load().includes(nonce));
});

test('NIR is told from other text', () => {
  const samples = JSON.parse(readFileSync('../../tests/editors/recognition.json', 'utf8')) as Record<
    'nir' | 'other',
    string[]
  >;
  assert.deepEqual(samples.nir.filter(hasNir), samples.nir);
  assert.deepEqual(samples.other.filter(hasNir), []);
});

test('each log and paste of the corpus is recognised', { skip: !process.env.NIR_CORPUS && 'needs NIR_CORPUS' }, () => {
  const corpus = process.env.NIR_CORPUS ?? '';
  const files = readdirSync(corpus, { recursive: true, encoding: 'utf8' });
  const logs = files.filter((file) => /\.(log|nir)$|^pastes\/.*\.(txt|md)$/.test(file));
  const isMissed = (file: string) =>
    !hasNir(readFileSync(path.join(corpus, file), 'utf8').slice(0, CHARACTERS_SEARCHED));
  assert.ok(logs.length > 0);
  assert.deepEqual(logs.filter(isMissed), []);
});
