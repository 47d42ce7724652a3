// Assembles the extension in build/ and packs it.
// Usage: npm run package -- [--server FILE] [--target PLATFORM] [--out FILE]

import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';
import { chmod, cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parseArgs } from 'node:util';

const STAGE = 'build';

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { server: { type: 'string' }, target: { type: 'string' }, out: { type: 'string' } },
  });
  await rm(STAGE, { recursive: true, force: true });
  await bundle();
  for (const file of ['package.json', 'README.md', 'language-configuration.json', 'syntaxes', '../../LICENSE']) {
    await cp(file, path.join(STAGE, path.basename(file)), { recursive: true });
  }
  await writeFile(path.join(STAGE, '.vscodeignore'), '.vscodeignore\n');
  if (values.server !== undefined) {
    const carried = path.join(STAGE, 'server', values.server.endsWith('.exe') ? 'nir-analyzer.exe' : 'nir-analyzer');
    await cp(asTyped(values.server), carried, { dereference: true });
    await chmod(carried, 0o755);
  }
  await createVSIX({
    cwd: path.resolve(STAGE),
    packagePath: values.out === undefined ? path.resolve('nir-analyzer.vsix') : asTyped(values.out),
    target: values.target,
    dependencies: false,
    allowMissingRepository: true,
  });
}

/** npm runs scripts in the package's folder, wherever it was called from. */
function asTyped(file: string): string {
  return path.resolve(process.env.INIT_CWD ?? '.', file);
}

async function bundle(): Promise<void> {
  const common = { bundle: true, minify: true, target: 'es2022', metafile: true } as const;
  const pages = ['webview/pressure.ts', 'webview/graph.ts', 'webview/style.css'];
  const bundles = await Promise.all([
    build({ ...common, entryPoints: ['src/extension.ts'], outdir: STAGE, platform: 'node', external: ['vscode'] }),
    build({ ...common, entryPoints: pages, outdir: path.join(STAGE, 'webview') }),
  ]);
  const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const libraries = new Set(inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const notices = await Promise.all([...libraries].map(licenceOf));
  await writeFile(path.join(STAGE, 'ThirdPartyNotices.txt'), notices.join('\n'));
}

async function licenceOf(folder: string): Promise<string> {
  const file = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name)) ?? 'LICENSE';
  return `${folder.replace(/.*node_modules\//, '')}\n\n${await readFile(path.join(folder, file), 'utf8')}`;
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
