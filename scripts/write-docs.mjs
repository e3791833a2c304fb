// Writes the pages under docs/ that are generated.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { generatedDocs } from './lib/generated-docs.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const pages = generatedDocs(root);
rmSync(join(root, 'docs/rules'), { recursive: true, force: true });
for (const [file, text] of pages) {
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), text);
}
