// npm runs this after an install and before packing. An install from Git has no dist/, and may have no compiler.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const cwd = fileURLToPath(new URL('..', import.meta.url));
// pre-commit takes all that `npm pack` prints as the tarball's name, so children write to standard error.
const node = (...args) => execFileSync(process.execPath, args, { cwd, stdio: ['ignore', 2, 2] });

if (!existsSync(new URL('../node_modules/esbuild', import.meta.url))) {
  node(process.env.npm_execpath, 'ci', '--include=dev', '--ignore-scripts', '--global=false');
}
node('scripts/build.mjs');
