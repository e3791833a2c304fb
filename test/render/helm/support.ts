import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { describe, onTestFinished } from 'vitest';
import { noCache } from '../../../src/host/cache.ts';
import { Scratch } from '../../../src/host/scratch.ts';
import { memoryTree } from '../../../src/host/tree.ts';
import { Field, originOf } from '../../../src/model/field.ts';
import { startOf } from '../../../src/model/origin.ts';
import { renderChart } from '../../../src/render/helm/index.ts';
import { Repository } from '../../../src/snapshot/repository.ts';
import { renderContext } from '../../support/render-context.ts';
import { describeWith, toolPath, withPath } from '../../support/tools.ts';

export const metadata = (name = 'app', more = '') => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${more}`;

export const configMap = (data, name = 'config') =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n${data.replace(/^/gm, '  ')}\n`;

export const job = (name, spec = '') =>
  `apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: ${name}\nspec:\n${spec}  template: {}\n`;

export const setFlag = (text, kind = 'set') => ({ kind, assignment: new Field(text, startOf('deploy.sh')) });

/** A gzipped tar archive. An entry is a file's text, or the fields of its header. */
export function archiveOf(entries) {
  const blocks = Object.entries(entries).flatMap(([path, entry]) => {
    const body = Buffer.from(typeof entry === 'string' || Buffer.isBuffer(entry) ? entry : '');
    const header = new Header({ path, size: body.length, type: 'File', mode: 0o644, ...(entry.type && entry) });
    header.encode();
    return [header.block, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]), { level: 1 });
}

/** Renders the chart in `app/`. Other files are named from there, so `../prod.yaml` lies beside it. */
export async function render(
  files,
  { valueFiles = [], values = [], cache = noCache, tree = undefined, renderer = undefined, ...request } = {},
) {
  const entries = Object.entries({ 'Chart.yaml': metadata(), ...files });
  const paths = entries.map(([name, content]) => [
    name.startsWith('../') ? name.slice(3) : `app/${name}`,
    Buffer.from(content),
  ]);
  const repository = new Repository({ tree: tree ?? memoryTree(new Map(paths)), files: paths.map(([path]) => path) });
  const scratch = new Scratch();
  onTestFinished(() => scratch.remove());
  let runs = 0;
  const run = (work) => {
    runs++;
    return work(new AbortController().signal);
  };
  const context = { ...renderContext(repository, scratch), cache, run, renderer };
  const layers = valueFiles.map((file) => ({ kind: 'values', values: repository.documents(file, 'kubectl')[0] }));
  const again = () =>
    renderChart(context, {
      chart: { kind: 'local', path: 'app' },
      at: startOf('deploy.sh'),
      mode: 'release',
      values: [...layers, ...values],
      ...request,
    });
  const result = await again();

  /** `file:line` for a span, and `file#a.b` for a place in YAML. */
  const show = (origin) => {
    if ('host' in origin) return show(origin.host);
    if (origin.kind === 'yaml') return `${origin.file}#${origin.path.join('.')}`;
    return `${origin.file}:${(repository.textOf(origin.file) ?? '').slice(0, origin.start).split('\n').length}`;
  };
  const trace = async (place) => {
    const { render, document, path } = originOf(place);
    const { at, related } = await render.trace(document, path);
    return [at, ...related.map((other) => other.at)].map(show);
  };
  const failure = result.failures.map(({ at, message }) => `${show(at)} ${message}`).join('\n');
  const data = result.objects.find(({ kind }) => kind === 'ConfigMap')?.at('data');
  return { ...result, data, failure, show, trace, again, runs: () => runs };
}

/** Declares the same tests for the engine as Helm 3 and as Helm 4. `body` gets a `render` that follows that one. */
export function describeHelms(title, body) {
  for (const helm of [3, 4])
    describe(`${title} (as Helm ${helm})`, () => body((files, options) => render(files, { helm, ...options })));
}

/** Declares the same tests for the programs of Helm 3 and Helm 4. `body` gets a `render` that runs that one. */
export function describePrograms(title, body) {
  for (const [tool, helm] of [
    ['helm3', 3],
    ['helm', 4],
  ])
    describeWith(tool, `${title} (${tool})`, () =>
      body((files, options) => withPath([toolPath(tool)], () => render(files, { helm, renderer: 'helm', ...options }))),
    );
}
