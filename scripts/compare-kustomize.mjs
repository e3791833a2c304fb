// Compares the in-process build with the real kustomize, for every kustomization in a directory.
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import pLimit from 'p-limit';
import { loadTypeScript } from './lib/load-typescript.mjs';

const USAGE = `usage: node scripts/compare-kustomize.mjs DIR [--flux] [--every N] [--verbose]
  --flux      only the paths of Flux Kustomizations
  --every N   only every Nth kustomization
  --verbose   also list what fails in both builds, and what is skipped`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { flux: { type: 'boolean' }, every: { type: 'string', default: '1' }, verbose: { type: 'boolean' } },
});
if (positionals.length !== 1) {
  console.error(USAGE);
  process.exit(2);
}

const { Checkout } = await loadTypeScript('test/render/kustomize/compare.ts');

const checkout = new Checkout(resolve(positionals[0]));
const all = values.flux ? checkout.fluxPaths : checkout.kustomizations;
const directories = all.filter((_, index) => index % Number(values.every) === 0);
const comparisons = await pLimit(availableParallelism()).map(directories, (directory) => checkout.compare(directory));

const counts = { equal: 0, 'both fail': 0, declined: 0, different: 0, skipped: 0 };
const listed = values.verbose ? ['both fail', 'declined', 'different', 'skipped'] : ['declined', 'different'];
for (const [index, { verdict, detail }] of comparisons.entries()) {
  counts[verdict]++;
  if (listed.includes(verdict)) console.log([verdict, directories[index], detail].filter(Boolean).join(': '));
}
const summary = Object.entries(counts).map(([verdict, count]) => `${count} ${verdict}`);
console.log(`${directories.length} kustomizations: ${summary.join(', ')}`);
process.exitCode = counts.different ? 1 : 0;
