// Packs the VS Code extension into synclint.vsix, with the server that is in dist/ and the manual that it links to.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { EXTENSION, extensionPackage, VSIX } from './lib/extension.mjs';
import { noticesOf } from './lib/notices.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const manifestIn = (directory) => JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
const MAIN = 'extension.cjs';
const stage = mkdtempSync(join(tmpdir(), 'synclint-vsix-'));

try {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [join(EXTENSION, 'src/extension.ts')],
    outfile: join(stage, MAIN),
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20.19',
    external: ['vscode'],
    minifyWhitespace: true,
    minifySyntax: true,
    metafile: true,
    logLevel: 'warning',
  });
  const bundled = [...Object.keys(metafile.inputs), 'node_modules/esbuild/package.json'];
  writeFileSync(join(stage, 'THIRD-PARTY-LICENSES'), noticesOf(root, bundled));
  for (const name of ['dist', 'docs', 'schemas', 'LICENSE', 'NOTICE'])
    cpSync(join(root, name), join(stage, name), { recursive: true });
  for (const name of ['types', 'compiled']) rmSync(join(stage, 'dist', name), { recursive: true });
  cpSync(join(EXTENSION, 'README.md'), join(stage, 'README.md'));
  const { devDependencies: _, ...manifest } = manifestIn(EXTENSION);
  const built = { ...manifest, main: MAIN, version: manifestIn(root).version };
  writeFileSync(join(stage, 'package.json'), JSON.stringify(built, null, 2));
  // vsce warns if there is no such file.
  writeFileSync(join(stage, '.vscodeignore'), '');
  const { createVSIX } = extensionPackage('@vscode/vsce');
  await createVSIX({ cwd: stage, packagePath: VSIX, dependencies: false, allowMissingRepository: true });
} finally {
  rmSync(stage, { recursive: true, force: true });
}
