// Writes the pages under docs/ that are generated.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ruleIndex } from './lib/rule-index.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
writeFileSync(join(root, 'docs/rules.md'), ruleIndex(root));
