// The peer for Argo CD repositories: parses every YAML file of the current directory once with js-yaml.
import { readdirSync, readFileSync } from 'node:fs';
import { loadAll } from 'js-yaml';

for (const file of readdirSync('.', { recursive: true }).filter((name) => /^(?!\.git\/).*\.ya?ml$/.test(name))) {
  try {
    loadAll(readFileSync(file, 'utf8'));
  } catch {
    // Templates are not YAML, and cost what it takes to find that out.
  }
}
