// Usage: node --expose-gc bench/run-edits.mjs DIRECTORY APPS EDITS
import { loadTypeScript } from '../scripts/lib/load-typescript.mjs';
import { sideBySide, synclint } from './measure.mjs';

const [cwd, apps, edits] = process.argv.slice(2);
const { lintAfterEdits } = await loadTypeScript('bench/edits.ts');
const cold = [];
// Cold lints are spread among the warm ones, so that a busy minute costs both alike.
const lintCold = (edit) => {
  if (edit % 40 === 20) cold.push(sideBySide({ lint: synclint('--no-cache') }, { cwd, runs: 1 }).lint.cpu);
};
console.log(JSON.stringify({ ...(await lintAfterEdits(cwd, Number(apps), Number(edits), lintCold)), cold }));
