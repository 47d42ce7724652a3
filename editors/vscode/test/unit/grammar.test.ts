import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { loadWASM, OnigScanner, OnigString } from 'vscode-oniguruma';
import { INITIAL, parseRawGrammar, Registry } from 'vscode-textmate';

const registry = new Registry({
  onigLib: readFile(require.resolve('vscode-oniguruma/release/onig.wasm'))
    .then((wasm) => loadWASM(wasm))
    .then(() => ({
      createOnigScanner: (patterns) => new OnigScanner(patterns),
      createOnigString: (text) => new OnigString(text),
    })),
  loadGrammar: async (scope) => {
    const file = scope === 'source.nir' ? 'syntaxes/nir.json' : 'syntaxes/machine-code.json';
    return parseRawGrammar(await readFile(file, 'utf8'), file);
  },
});

/** Writes each token as `<kind text>`, where the kind is the last part of its scope. */
async function mark(text: string): Promise<string> {
  const grammar = await registry.loadGrammar('source.nir');
  assert.ok(grammar);
  let state = INITIAL;
  const lines = text.split('\n').map((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map(({ startIndex, endIndex, scopes }) => {
      const word = line.slice(startIndex, endIndex);
      return scopes.length > 1 ? `<${scopes.at(-1)?.split('.').at(-2) ?? ''} ${word}>` : word;
    });
  });
  return lines.map((words) => words.join('')).join('\n');
}

const CASES: Record<string, [string, string]> = {
  "today's ALU": [
    'div 32x2 %5 = fmul! %4.xy, %1 (0x3f)',
    '<modifier div> <type 32x2> <value %5> <assignment => <opcode fmul!> <value %4><swizzle .xy>, <value %1> (<numeric 0x3f>)',
  ],
  "today's intrinsic": [
    '32 %3 = @load_shared (%2) (base=0)',
    '<type 32> <value %3> = <intrinsic @load_shared> (<value %2>) (<attribute-name base>=<numeric 0>)',
  ],
  'a texture': [
    '16x4 %1 = (float16)tg4 %5',
    '<type 16x4> <value %1> <assignment => (<type float16>)<opcode tg4> <value %5>',
  ],
  'an old intrinsic': [
    'vec1 32 div ssa_3 = intrinsic load_ubo (ssa_2) /* base=0 */',
    '<type vec1 32> <modifier div> <value ssa_3> = <other intrinsic> <intrinsic load_ubo> (<value ssa_2>) <block /* base=0 */>',
  ],
  'registers and modifiers': [
    'r0.xy = fadd.sat -r1, abs(ssa_2)',
    '<value r0><swizzle .xy> <assignment => <opcode fadd.sat> -<value r1>, <opcode abs>(<value ssa_2>)',
  ],
  'control flow': [
    'if %1 {\n block b2: // preds: b1\n block block_3:',
    '<control if> <value %1> {\n <other block> <label b2>: <double-slash // preds: b1>\n <other block> <label block_3>:',
  ],
  'a header': ['shader: MESA_SHADER_VERTEX', '<attribute-name shader>: <constant MESA_SHADER_VERTEX>'],
  'a prefixed line': ['I/app: impl main {', 'I/app: <other impl> <function main> {'],
  'a comment that is cut off ends with its line': ['/* preds\nloop {', '<block /* preds>\n<control loop> {'],
  "the driver's disassembly": [
    '\tv_mov_b32 v3, s[0:1] ; 7e06\nbreak',
    '\t<opcode v_mov_b32> <vector-register v3>, <scalar-register s[0:1]> <semicolon ; 7e06>\n<control break>',
  ],
};

for (const [name, [text, expected]] of Object.entries(CASES)) {
  test(name, async () => {
    assert.equal(await mark(text), expected);
  });
}
