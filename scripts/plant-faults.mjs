// Plants the headline faults in a copy of a repository, one at a time, and counts those reported at the right line.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { loadTypeScript } from './lib/load-typescript.mjs';

const TARGET = 0.98;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { sample: { type: 'string', default: '3' }, seed: { type: 'string', default: '1' } },
});
if (positionals.length !== 1) {
  console.error('usage: node scripts/plant-faults.mjs DIR [--sample UNITS_PER_FAULT_AND_DEPLOYER] [--seed TEXT]');
  process.exit(2);
}

const { plantFaults } = await loadTypeScript('test/planting/plant-faults.ts');
const { units, gaps, trials } = await plantFaults(resolve(positionals[0]), Number(values.sample), values.seed);

for (const { found, fault, unit, file, line } of trials)
  console.log(`${found ? 'found ' : 'MISSED'} ${fault} in ${unit} at ${file}:${line}`);
const found = trials.filter((trial) => trial.found).length;
const share = (part, whole) => `${part} of ${whole} (${whole ? Math.round((100 * part) / whole) : 0}%)`;
console.log(`units that are gaps: ${share(gaps, units)}`);
console.log(`planted faults found: ${share(found, trials.length)}`);
process.exitCode = found >= trials.length * TARGET ? 0 : 1;
