// Runs real Helm with the flags of each helm/branch-fails finding in a repository, and checks that the fault shows.
//   npm run build && node scripts/confirm-branches.mjs ROOT
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { toolPath } from './lib/tools.mjs';

const [root] = process.argv.slice(2);
if (!root) throw new Error('usage: confirm-branches.mjs ROOT (the top of a repository)');
const cli = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const options = { encoding: 'utf8', maxBuffer: 1 << 28 };

/** A copy that Helm renders offline: it gets its local dependencies, and loses those that would be downloaded. */
function copyChart(from, to) {
  cpSync(from, to, { recursive: true, dereference: true });
  const vendored = existsSync(join(to, 'charts')) ? readdirSync(join(to, 'charts')) : [];
  const isThere = ({ name, repository = '' }) => {
    if (vendored.some((entry) => entry === name || (entry.startsWith(name) && entry.endsWith('.tgz')))) return true;
    if (repository.startsWith('file://')) copyChart(resolve(from, repository.slice(7)), join(to, 'charts', name));
    return repository.startsWith('file://');
  };
  for (const file of ['Chart.yaml', 'requirements.yaml'].map((name) => join(to, name)).filter(existsSync)) {
    const content = parse(readFileSync(file, 'utf8'));
    if (content?.dependencies)
      writeFileSync(file, stringify({ ...content, dependencies: content.dependencies.filter(isThere) }));
  }
}

/** The words of a command that is quoted for a shell. No shell is run, since they come from a stranger's chart. */
const wordsOf = (command) =>
  command.match(/(?:'[^']*'|\\'|[^\s'])+/g).map((word) => word.replace(/'([^']*)'|\\(')/g, '$1$2'));

/** The keys of a dotted path may hold dots themselves. */
function valueAt(value, path) {
  if (!path || path === 'the top of the object') return value;
  for (const [key, child] of Object.entries(value ?? {})) {
    const spelt = Array.isArray(value) ? `[${key}]` : key;
    const rest = path.startsWith(spelt) ? path.slice(spelt.length) : undefined;
    const found = /^(?:$|[.[])/.test(rest ?? '?') ? valueAt(child, rest.replace(/^\./, '')) : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}

function isShown({ message, location }, { status, stdout, stderr }) {
  const [, kind, claim] = /^in the (\S+), (.*)/.exec(message) ?? [];
  if (!kind)
    return (
      status !== 0 && stderr.includes(message.includes('valid manifest') ? 'YAML parse error' : basename(location.file))
    );
  const documents = parseAllDocuments(stdout).filter((document) => document.get?.('kind') === kind);
  if (claim.includes('written twice'))
    return documents.some(({ errors }) => errors.some(({ code }) => code === 'DUPLICATE_KEY'));
  const objects = documents.map((document) => document.toJS());
  const [, key, holder] = /^(.*) lands in (.*), (?:and|which) /.exec(claim) ?? [];
  const isStray = (name) => name === key || name.startsWith('my-');
  if (key) return objects.some((object) => Object.keys(valueAt(object, holder) ?? {}).some(isStray));
  const [, path, type] = /^(.*) is a (\w+), but must/.exec(claim);
  const typeOf = (value) => (Array.isArray(value) ? 'list' : typeof value === 'object' ? 'mapping' : typeof value);
  return objects.some((object) => typeOf(valueAt(object, path)) === type);
}

const report = execFileSync(process.execPath, [cli, '--format', 'json', '--fail-on', 'never'], {
  ...options,
  cwd: root,
});
const findings = JSON.parse(report).findings.filter(({ rule }) => rule === 'helm/branch-fails');
const scratch = mkdtempSync(join(tmpdir(), 'confirm-branches-'));
let confirmed = 0;
try {
  for (const finding of findings) {
    const [chart, ...flags] = wordsOf(finding.effect.split('helm template ')[1]);
    const copy = join(scratch, encodeURIComponent(chart), 'chart');
    if (!existsSync(copy)) copyChart(resolve(root, chart), copy);
    const run = spawnSync(toolPath('helm'), ['template', copy, ...flags], options);
    const { file, line } = finding.location;
    if (isShown(finding, run)) confirmed++;
    else console.log(`not confirmed: ${file}:${line} ${finding.message}\n  ${flags.join(' ')}\n  ${run.stderr.trim()}`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
console.log(`Helm confirms ${confirmed} of ${findings.length} findings`);
process.exitCode = confirmed === findings.length ? 0 : 1;
