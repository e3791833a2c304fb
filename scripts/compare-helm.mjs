// Compares the in-process render with the real Helm 3 and Helm 4, for every chart below some directories.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { loadTypeScript } from './lib/load-typescript.mjs';
import { toolPath } from './lib/tools.mjs';

const USAGE = `usage: node scripts/compare-helm.mjs DIR... [--keep DIR] [--verbose]
  --keep DIR  keep Helm's outputs there, and use those that are there
  --verbose   also list what fails in both, what is masked, and the renders that cost most`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { keep: { type: 'string' }, verbose: { type: 'boolean' } },
});
if (!positionals.length) {
  console.error(USAGE);
  process.exit(2);
}

const { ComparedChart, HelmProgram, chartsIn, diskCache } = await loadTypeScript('test/render/helm/compare.ts');

const cache = values.keep ? diskCache(values.keep) : undefined;
const helms = [new HelmProgram(3, toolPath('helm3'), cache), new HelmProgram(4, toolPath('helm'), cache)];
const results = [];
for (const root of positionals) {
  for (const directory of chartsIn(root)) {
    const chart = await ComparedChart.load(directory);
    if (chart.obstacle) console.log(`skipped: ${directory}: ${chart.obstacle}`);
    for (const file of chart.obstacle ? [] : chart.valuesFiles) {
      for (const helm of helms) {
        const name = `${join(directory, file ?? '')} (Helm ${helm.major})`;
        const result = { ...(await chart.compare(helm, file)), root, helm, name, skipSchema: chart.skipSchema };
        const word = result.isMasked ? 'masked' : result.verdict;
        if (word === 'different' || word === 'declined' || (values.verbose && word !== 'same'))
          console.log([word, name, result.detail].filter(Boolean).join(': '));
        results.push(result);
      }
    }
  }
}

function countsOf(some) {
  const count = (test) => some.filter(test).length;
  const verdicts = ['same', 'both fail', 'declined', 'different'];
  return {
    renders: some.length,
    ...Object.fromEntries(verdicts.map((word) => [word, count(({ verdict }) => verdict === word)])),
    masked: count(({ isMasked }) => isMasked),
    retried: count(({ isRetried }) => isRetried),
    'schema skipped': count(({ skipSchema }) => skipSchema),
  };
}

for (const helm of helms) {
  const own = results.filter((result) => result.helm === helm);
  const rows = positionals.map((root) => [root, countsOf(own.filter((result) => result.root === root))]);
  console.log(`\nHelm ${helm.major}`);
  console.table({ ...Object.fromEntries(rows), ...(rows.length > 1 && { all: countsOf(own) }) });
}
for (const cost of values.verbose ? ['steps', 'milliseconds'] : []) {
  const dearest = results.toSorted((a, b) => b[cost] - a[cost]).slice(0, 10);
  console.log(`\n${dearest.map((result) => `${Math.round(result[cost])} ${cost}: ${result.name}`).join('\n')}`);
}
process.exitCode = results.some(({ verdict }) => verdict === 'different') ? 1 : 0;
