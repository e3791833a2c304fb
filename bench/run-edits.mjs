// Usage: node --expose-gc bench/run-edits.mjs '[DIRECTORY, APPS, EDITS, MEASURED_AT]'
import { loadTypeScript } from '../scripts/lib/load-typescript.mjs';

const { lintAfterEdits } = await loadTypeScript('bench/edits.ts');
console.log(JSON.stringify(await lintAfterEdits(...JSON.parse(process.argv[2]))));
