// Usage: node --expose-gc bench/run-edits.mjs DIRECTORY APPS EDITS
import { execFileSync } from 'node:child_process';
import { loadTypeScript } from '../scripts/lib/load-typescript.mjs';
import { sideBySide, synclint } from './measure.mjs';

const [cwd, apps, edits] = process.argv.slice(2);
const { lintAfterEdits } = await loadTypeScript('bench/edits.ts');
const [cold, command] = [[], []];

/** These are spread among the warm lints, so that a busy minute costs all alike. */
function lintCold(edit) {
  if (edit % 40 !== 20) return;
  cold.push(JSON.parse(execFileSync(process.execPath, [import.meta.filename, cwd, apps, '0'])).first);
  command.push(sideBySide({ lint: synclint('--no-cache') }, { cwd, runs: 1 }).lint.cpu);
}

const measured = await lintAfterEdits(cwd, Number(apps), Number(edits), lintCold);
console.log(JSON.stringify({ ...measured, cold, command }));
