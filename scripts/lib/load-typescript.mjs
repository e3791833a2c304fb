import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/** Imports a TypeScript module of this project, by its path from the root. */
export async function loadTypeScript(path) {
  const bundle = new URL(`../../.bundle-${randomUUID()}.mjs`, import.meta.url);
  await build({
    entryPoints: [fileURLToPath(new URL(`../../${path}`, import.meta.url))],
    outfile: fileURLToPath(bundle),
    bundle: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
  });
  return import(bundle).finally(() => rmSync(bundle));
}
