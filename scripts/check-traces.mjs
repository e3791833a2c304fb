// Measures how many rendered fields of the charts in a directory are traced to the right template line.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { loadTypeScript } from './lib/load-typescript.mjs';

const TARGET = 0.98;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { sample: { type: 'string', default: '200' } },
});
if (positionals.length !== 1) {
  console.error('usage: node scripts/check-traces.mjs DIR [--sample N]');
  process.exit(2);
}

const { checkTraces } = await loadTypeScript('test/render/helm/check-traces.ts');
const verdicts = await checkTraces(resolve(positionals[0]), Number(values.sample));
const having = (wanted) => verdicts.filter(({ verdict }) => verdict === wanted);
for (const { field, place } of having('missed')) console.log(`missed: ${field}, traced to ${place}`);
const counts = ['own line', 'enclosing key', 'missed'].map((verdict) => `${having(verdict).length} ${verdict}`);
console.log(`${verdicts.length} fields: ${counts.join(', ')}`);
process.exitCode = verdicts.length && having('missed').length <= verdicts.length * (1 - TARGET) ? 0 : 1;
