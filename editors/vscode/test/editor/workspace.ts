// The folder that the editor opens.

import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';

const EXAMPLES = '../../examples';

/** The workspace's own choice of server leaves this file behind if it is ever run, and then never answers. */
export const MARKER = 'workspace-server-ran';

/** A server whose `capture` needs no Mesa. It leaves its name with `.ran` behind. */
export const STAND_IN = 'stand-in.sh';

export async function createWorkspace(folder: string): Promise<void> {
  await cp(EXAMPLES, folder, { recursive: true });
  const loop = await readFile(path.join(EXAMPLES, 'loop.nir'), 'utf8');
  const server = path.join(folder, 'server.sh');
  await mkdir(path.join(folder, '.vscode'));
  await writeFile(server, `#!/bin/sh\ntouch '${path.join(folder, MARKER)}'\ncat >/dev/null\n`, { mode: 0o755 });
  const standIn = [
    '#!/bin/sh',
    'touch "$0.ran"',
    `export REPOSITORY='${path.resolve('../..')}' SERVER='${path.resolve('build/server/nir-analyzer')}'`,
    'exec "$REPOSITORY/tests/editors/stand-in.sh" "$@"',
  ];
  await writeFile(path.join(folder, STAND_IN), standIn.join('\n'), { mode: 0o755 });
  const shader = await readFile('../../tests/logs/lights.frag', 'utf8');
  const files = {
    'fresh.frag': shader,
    'layers.frag': shader,
    'layers.log': (await readFile('../../tests/logs/lights.log', 'utf8')).replaceAll('lights.frag', 'layers.frag'),
    '.vscode/settings.json': JSON.stringify({ 'nir-analyzer.server.path': server }),
    'driver.log': `Starting up\n${loop}`,
    'late.txt': 'chatter\n'.repeat(30_000) + loop,
    'notes.ini': 'Nothing here yet.\n',
    'empty.nir': '',
    'broken.nir': '// nir-analyzer: target=gfx900\nimpl main {\n} else\n',
    'passes.log.gz': await readFile('../../tests/logs/passes.log.gz'),
    'fog.mda.tar': await readFile('../../tests/logs/fog.mda.tar'),
    'markup.nir': 'impl <b>bold</b> {\n32 %0 = load_const (0)\n}\n',
    'passes.log': await readFile('../../tests/logs/passes.log', 'utf8'),
    'endless.log': await endlessLog(),
    'long.nir': longShader(),
  };
  for (const [name, text] of Object.entries(files)) {
    await writeFile(path.join(folder, name), text);
  }
}

/** It takes minutes to verify. */
async function endlessLog(): Promise<string> {
  const dump = await readFile('../../tests/logs/endless.log', 'utf8');
  const after = (pass: number) => dump.replace('00000001', (pass + 1).toString(16).padStart(8, '0'));
  return Array.from({ length: 500 }, (_, pass) => after(pass)).join('\n');
}

/** Over 10,000 lines, with 300 divergent branches and one hill of pressure. */
function longShader(): string {
  const lines = ['shader: MESA_SHADER_COMPUTE', 'workgroup_size: 64, 1, 1', 'impl main {'];
  let next = 0;
  const define = (operation: string, bits = 32) => {
    lines.push(`${bits} %${next} = ${operation}`);
    return `%${next++}`;
  };
  const index = define('@load_local_invocation_index');
  const held: string[] = [];
  let value = index;
  for (let branch = 0; branch < 300; branch++) {
    for (let step = 0; step < 30; step++) {
      value = define(`${step % 2 ? 'ixor' : 'imul'} ${value}, ${index}`);
    }
    if (branch >= 180) {
      value = define(`ixor ${value}, ${held.pop() ?? index}`);
    } else if (branch >= 70) {
      held.push(value);
    }
    const condition = define(`ult ${value}, ${index}`, 1);
    lines.push(
      `if ${condition} {`,
      `@store_shared (${value}, ${index}) (base=0, wrmask=x, align_mul=4, align_offset=0)`,
      '}',
    );
  }
  return [...lines, '}', ''].join('\n');
}
