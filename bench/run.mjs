// Measures synclint beside its peers, on generated repositories and on any directories given.
// Usage: npm run bench -- [--runs N] [--edits N] [--only-given] [--only-edits | --only-releases] [--against CLI] [DIR...]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { toolPath } from '../scripts/lib/tools.mjs';
import { timeEdits } from './edits.mjs';
import { argoApps, charts, chartWithCiFiles, fluxApps, writeRepository } from './generate.mjs';
import { lintBy, node, sideBySide, synclint, versionCommand } from './measure.mjs';
import { peersOf } from './peers.mjs';
import { downloadedReleases } from './releases.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '3' },
    edits: { type: 'string', default: '500' },
    'only-given': { type: 'boolean' },
    'only-edits': { type: 'boolean' },
    'only-releases': { type: 'boolean' },
    against: { type: 'string' },
  },
});
const runs = Number(values.runs);
const given = (path) => resolve(process.env.INIT_CWD ?? '.', path);
/** The `dist/cli.js` of another build, which then is the only peer. */
const other = values.against && given(values.against);
const scratch = mkdtempSync(join(tmpdir(), 'synclint-bench-'));
const env = { SYNCLINT_CACHE_DIR: join(scratch, 'cache'), PATH: `${join(toolPath('helm'), '..')}:${process.env.PATH}` };
const LINT = synclint('--no-cache');

const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
const seconds = (amount) => `${amount.toFixed(amount < 0.1 ? 3 : 2)} s`;
const megabytes = ({ memory }) => `${Math.round(memory)} MB`;
const cost = (run) => `${seconds(run.cpu)}, ${megabytes(run)}`;
const times = (ratio) => `${ratio.toFixed(ratio < 10 ? 2 : 0)} times`;

try {
  console.log(
    `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}; CPU time, best of ${runs}\n`,
  );
  row('work', 'synclint', 'peer', 'ratio');
  row(...Array(4).fill('---'));
  if (values['only-releases']) await measureReleases();
  else if (!values['only-given']) await (values['only-edits'] ? measureGeneratedEdits() : measureGenerated());
  for (const directory of positionals.map(given)) {
    if (!values['only-edits']) measure(basename(directory), directory);
    if (!other) await measureEdits(basename(directory), directory);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

async function measureGenerated() {
  const start = sideBySide(
    { ours: versionCommand(), peer: other ? versionCommand(other) : node('-e', '0') },
    { cwd: scratch, runs: runs * 10 },
  );
  row(
    '`--version`, wall time',
    seconds(start.ours.wall),
    `${other ? 'the other build' : '`node -e 0`'}: ${seconds(start.peer.wall)}`,
    times(start.ours.wall / start.peer.wall),
  );

  measure('200 generated Flux apps', writeRepository(join(scratch, 'flux-200'), fluxApps(200)));
  if (!other) await measureWorkspace();
  measure('40 generated charts', writeRepository(join(scratch, 'charts'), charts(40)));
  measure('a generated chart with 75 `ci/` files', writeRepository(join(scratch, 'ci'), chartWithCiFiles(75)));
  await measureReleases();
}

async function measureReleases() {
  const { cwd, loop } = await downloadedReleases(join(scratch, 'releases'), 200, env);
  const costs = sideBySide({ ours: LINT, peer: other ? lintBy(other, '--no-cache') : loop }, { cwd, runs, env });
  const peer = other ? `the other build: ${cost(costs.peer)}` : `200 × \`helm template\`: ${seconds(costs.peer.cpu)}`;
  row('200 releases of one downloaded chart', cost(costs.ours), peer, times(costs.ours.cpu / costs.peer.cpu));
}

async function measureWorkspace() {
  measureGrowth('Flux apps', fluxApps);
  measureGrowth('Argo CD apps', argoApps);
  await measureGeneratedEdits();
}

/** Six times the apps may cost six times as much, and no more. */
function measureGrowth(name, generate) {
  const [few, many] = [1000, 6000].map(
    (count) => `cd '${writeRepository(mkdtempSync(join(scratch, 'apps-')), generate(count))}'\n${LINT}`,
  );
  const costs = sideBySide({ few, many }, { cwd: scratch, runs, env });
  const ratios = `${times(costs.many.cpu / costs.few.cpu)} the CPU, ${times(costs.many.memory / costs.few.memory)} the memory`;
  row(`6,000 generated ${name}`, cost(costs.many), `1,000 apps: ${cost(costs.few)}`, ratios);
}

function measureGeneratedEdits() {
  return measureEdits('1,000 generated Flux apps', writeRepository(join(scratch, 'edited'), fluxApps(1000)));
}

async function measureEdits(name, cwd) {
  const { warm, cold, memory } = await timeEdits(cwd, Number(values.edits), env);
  if (!cold.length) return row(name, 'too few edits drew a finding', '', '');
  const quantile = (samples, share) => samples.toSorted((a, b) => a - b)[Math.floor(samples.length * share)];
  const peer = quantile(cold, 0.5);
  const beside = (title, wall) =>
    row(title, seconds(wall), `the command: ${seconds(peer)}`, `${(wall / peer).toFixed(3)} times`);
  beside(`${name}, wall time from an edit to its diagnostics: the median of ${warm.length}`, quantile(warm, 0.5));
  beside('the same, the 90th percentile', quantile(warm, 0.9));
  beside('the same, the first edit', warm[0]);
  const [[few, early], [many, late]] = [0, -1].map((index) => [...memory].at(index));
  const live = (amount) => `${amount.toFixed(1)} MB`;
  row(`the server's live memory after ${many} edits`, live(late), `after ${few}: ${live(early)}`, times(late / early));
}

function measure(name, cwd) {
  if (other) return measureAgainst(name, cwd);
  const { kustomize, helm, parser } = peersOf(cwd);
  const beside = (peer) => sideBySide({ ours: LINT, peer: peer.script }, { cwd, runs, env });
  if (kustomize) {
    const { ours, peer } = beside(kustomize);
    const ratios = `${times(peer.cpu / ours.cpu)} less CPU, ${times(peer.wall / ours.wall)} less wall time`;
    row(name, cost(ours), `${kustomize.runs} × \`kustomize build\`: ${seconds(peer.cpu)}`, ratios);
    measureChange(name, cwd);
  }
  if (helm) {
    const { ours, peer } = beside(helm);
    row(name, cost(ours), `${helm.runs} × \`helm template\`: ${seconds(peer.cpu)}`, times(ours.cpu / peer.cpu));
  }
  if (parser) {
    const { ours, peer } = beside(parser);
    row(name, cost(ours), `js-yaml on every file: ${seconds(peer.cpu)}`, times(ours.cpu / peer.cpu));
  }
}

function measureAgainst(name, cwd) {
  const { ours, peer } = sideBySide({ ours: LINT, peer: lintBy(other, '--no-cache') }, { cwd, runs, env });
  row(name, cost(ours), `the other build: ${cost(peer)}`, times(ours.cpu / peer.cpu));
}

/** In a clone, after a change to one file. */
function measureChange(name, directory) {
  const cwd = mkdtempSync(join(scratch, 'clone-'));
  const git = (...args) => execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
  let files;
  try {
    git('clone', '--quiet', '--shared', directory, '.');
    files = git('grep', '-lE', '^kind: (Deployment|HelmRelease)').split('\n');
  } catch {
    return;
  }
  const file = join(cwd, files[files.length >> 1]);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^spec:$/m, '$&\n  changed: true'));
  const [lint, diff] = [[], ['diff']].map((command) => synclint(...command, '--no-cache', '--base', 'HEAD'));
  const costs = sideBySide({ plain: LINT, lint, diff }, { cwd, runs, env });
  const beside = (title, { cpu }) =>
    row(`${name}, ${title}`, seconds(cpu), `a plain run: ${seconds(costs.plain.cpu)}`, times(cpu / costs.plain.cpu));
  beside('`--base` on a one-file change', costs.lint);
  beside('`diff` of that change', costs.diff);
}
