import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const USAGE_REPORTER = fileURLToPath(new URL('./report-usage.cjs', import.meta.url));

export const quoted = (...words) => words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');

export const node = (...args) => quoted(process.execPath, ...args);

/** A lint that also reports its own CPU and memory. Status 1 only means that there are findings. */
export const lintBy = (cli, ...args) => `${node('--require', USAGE_REPORTER, cli, ...args)} || [ $? = 1 ]`;

export const synclint = (...args) => lintBy(CLI, ...args);

export const versionCommand = (cli = CLI) => node(cli, '--version');

/** Runs a shell script once. `cpu` and `wall` are seconds, with all children; `memory` is synclint's alone. */
function runOnce(script, cwd, env) {
  const input = `TIMEFORMAT='%R %U %S'\ntime { (\n${script}\n) > /dev/null 2>&4; }\n`;
  const { status, output } = spawnSync('bash', {
    cwd,
    input,
    env: { ...process.env, LC_ALL: 'C', ...env },
    encoding: 'utf8',
    stdio: Array(5).fill('pipe'),
    maxBuffer: 2 ** 28,
  });
  if (status !== 0) throw new Error(`this failed in ${cwd}: ${script.slice(0, 200)}\n${output[4].slice(0, 500)}`);
  const [wall, user, system] = output[2].trim().split(' ').map(Number);
  return { wall, cpu: user + system, ...JSON.parse(output[3] || '{}') };
}

/** The best of `runs` for each script. They take turns, so that a busy moment costs them alike. */
export function sideBySide(scripts, { cwd, runs, env = {} }) {
  const samples = Object.keys(scripts).map(() => []);
  for (let round = 0; round < runs; round++) {
    for (const [index, script] of Object.values(scripts).entries()) samples[index].push(runOnce(script, cwd, env));
  }
  const best = (list) =>
    Object.fromEntries(Object.keys(list[0]).map((key) => [key, Math.min(...list.map((sample) => sample[key]))]));
  return Object.fromEntries(Object.keys(scripts).map((name, index) => [name, best(samples[index])]));
}
