import { compareText, groupBy, memoize } from '../../../base/collections.ts';
import { childPath } from '../../../base/path.ts';
import { walk } from '../../../host/tree.ts';
import { isFluxGroup } from '../../../kube/kinds.ts';
import { Field } from '../../../model/field.ts';
import type { Reference } from '../../../model/object.ts';
import { type Origin, startOf } from '../../../model/origin.ts';
import { buildFailure, Failure, type Gap } from '../../../model/rendered.ts';
import type { RenderContext } from '../../context.ts';
import { remoteArchive } from '../remote/archive.ts';
import type { ChartSource, LocalChart, RemoteChart } from '../request.ts';
import { checkLinks } from './dead-links.ts';
import { valuesIn } from './defaults.ts';
import { ChartFile } from './file.ts';
import { ignoreTest } from './helmignore.ts';
import { metadataIn } from './metadata.ts';
import { SharedTemplates } from './shared-templates.ts';
import { SizeBudget } from './size-budget.ts';

const MAX_SUBCHART_DEPTH = 20;
const MAX_SUBCHARTS = 1000;

export interface Chart {
  readonly name: string;
  /** `Chart.yaml` as Helm reads it, with the dependencies of `requirements.yaml`. */
  readonly metadata: Field;
  readonly defaults: Field;
  /** Without those of its subcharts. */
  readonly files: readonly ChartFile[];
  /** Those of `requirements.yaml`, if it has one. */
  readonly dependencies: readonly Field[];
  readonly subcharts: readonly Chart[];
  /** The files under `charts/` that belong to no chart. */
  readonly strays: readonly ChartFile[];
  /** The subchart of each dependency that is not vendored. Two aliases may ask for two versions. */
  readonly resolved: ReadonlyMap<Field, Chart>;
  /** The dependencies that could not be found. */
  readonly missing: ReadonlyMap<Field, Gap>;
}

export interface Loaded {
  readonly chart: Chart | Failure | Gap;
  readonly inputs: readonly string[];
}

/** Someone else's chart is taken to hold no Flux objects. */
export const inRemoteChart = ({ group }: Partial<Reference>): boolean => group === undefined || !isFluxGroup(group);

/** Reads a chart with its subcharts. A directory is read once for all its renders. */
export function loadChart(context: RenderContext, source: ChartSource, at: Origin): Promise<Loaded> {
  const isShared = source.kind === 'local' && isChartDirectory(context, source.path);
  if (!isShared) return load(context, source, at);
  const key = ['chart', source.path, source.filter?.id, source.builder].join('\0');
  return context.repository.query(key, (repository) => load({ ...context, repository }, source, at));
}

async function load(context: RenderContext, source: ChartSource, at: Origin): Promise<Loaded> {
  const loader = new Loader(context, source.kind === 'local' ? source : {});
  const chart = await loader.load(source, at).catch((error: unknown) => {
    if (error instanceof Failure) return error;
    throw error;
  });
  return { chart: loader.deadLink ?? chart, inputs: [...loader.inputs] };
}

const isChartDirectory = ({ repository }: RenderContext, path: string): boolean =>
  repository.kind(childPath(path, 'Chart.yaml')) === 'file';

type View = Pick<LocalChart, 'filter' | 'builder'>;

class Loader {
  readonly inputs = new Set<string>();
  /** Anything may lie behind it, so neither the chart nor a failure to load it counts. */
  deadLink: Gap | undefined;
  readonly #context: RenderContext;
  readonly #view: View;
  readonly #budget = new SizeBudget();
  readonly #templates = new SharedTemplates();
  #count = 0;

  constructor(context: RenderContext, view: View) {
    this.#context = context;
    this.#view = view;
  }

  async load(source: ChartSource, at: Origin): Promise<Chart | Gap> {
    if (source.kind === 'remote') return this.#remote(source, at, 0);
    const { path } = source;
    const kind = this.#context.repository.kind(path);
    if (kind === 'file') return this.#archive(this.#read(path), at, 0);
    if (isChartDirectory(this.#context, path)) return this.#directory(path, 0);
    throw buildFailure(kind ? `${path} has no Chart.yaml` : `there is no chart at ${path}`, at);
  }

  #read(file: string): Buffer {
    this.inputs.add(file);
    const bytes = this.#context.repository.tree.bytes(file);
    this.#budget.spend(bytes.length, startOf(file));
    return bytes;
  }

  #whyWithheld(path: string): string | undefined {
    return this.#view.filter?.reasonFor(path, this.#context.repository);
  }

  #directory(directory: string, depth: number): Promise<Chart> {
    const { tree } = this.#context.repository;
    const nameOf = (path: string) => (directory === '.' ? path : path.slice(directory.length + 1));
    const read = (path: string) => new ChartFile(nameOf(path), this.#read(path), path);
    const rules = childPath(directory, '.helmignore');
    const ignores = ignoreTest(tree.kind(rules) === 'file' && !this.#whyWithheld(rules) ? read(rules) : undefined);
    const entered = [directory];
    const enters = (path: string) => {
      if (ignores(nameOf(path), true)) return false;
      entered.push(path);
      return true;
    };
    const paths = [...walk(tree, directory, enters)];
    this.deadLink ??= checkLinks(this.#context.repository, directory, entered, this.#view);
    const files = paths.filter((path) => !ignores(nameOf(path), false) && !this.#whyWithheld(path)).map(read);
    return this.#assemble(files, startOf(childPath(directory, 'Chart.yaml')), depth);
  }

  async #archive(bytes: Buffer, at: Origin, depth: number): Promise<Chart> {
    const { unpack } = await import('./archive.ts');
    const files = [...unpack(bytes, this.#budget, at)].map(([name, content]) => new ChartFile(name, content, at));
    return this.#assemble(
      files.sort((a, b) => compareText(a.name, b.name)),
      at,
      depth,
    );
  }

  async #remote(chart: RemoteChart, at: Origin, depth: number): Promise<Chart | Gap> {
    const archive = await remoteArchive(this.#context, chart, at);
    return Buffer.isBuffer(archive) ? this.#archive(archive, at, depth) : { ...archive, hides: inRemoteChart };
  }

  async #assemble(all: readonly ChartFile[], at: Origin, depth: number): Promise<Chart> {
    if (depth > MAX_SUBCHART_DEPTH || ++this.#count > MAX_SUBCHARTS)
      throw buildFailure('the dependencies of this chart form a cycle, or are nested without end', at);
    const files = all
      .filter(({ name }) => !name.startsWith('charts/') || name.endsWith('.prov'))
      .map((file) => this.#templates.share(file));
    const named = (name: string) => files.find((file) => file.name === name);
    const chartFile = named('Chart.yaml');
    if (!chartFile) throw buildFailure('this chart has no Chart.yaml', at);
    const metadata = metadataIn(chartFile, named('requirements.yaml'));
    const dependencies = metadata.at('dependencies').items();
    const { vendored, strays } = await this.#vendored(all, dependencies, depth + 1);
    const lock = named('Chart.lock') ?? named('requirements.lock');
    const { resolved, missing } =
      dependencies.length || lock
        ? await (await import('./dependencies.ts')).resolveDependencies({
            repository: this.#context.repository,
            filter: this.#view.filter,
            // Only the dependencies of the top chart are built.
            builder: depth ? undefined : this.#view.builder,
            chartFile,
            lock,
            metadata,
            dependencies,
            vendored,
            doubt: doubtAboutDownloads(all),
            loadDirectory: (path) => this.#directory(path, depth + 1),
            loadRemote: (chart, at) => this.#remote(chart, at, depth + 1),
          })
        : { resolved: new Map<Field, Chart>(), missing: new Map<Field, Gap>() };
    for (const [entry, gap] of missing) missing.set(entry, { ...gap, hides: inRemoteChart });
    const subcharts = [...vendored, ...new Set(resolved.values())];
    const values = named('values.yaml');
    const defaults = values ? valuesIn(values)[4] : new Field({}, chartFile.at());
    const name = metadata.at('name').text() ?? '';
    return { name, metadata, defaults, files, dependencies, subcharts, strays, resolved, missing };
  }

  async #vendored(all: readonly ChartFile[], dependencies: readonly Field[], depth: number) {
    const below = all.filter(({ name }) => /^charts\/[^_.]/.test(name) && !name.endsWith('.prov'));
    const vendored: Chart[] = [];
    const strays: ChartFile[] = [];
    for (const [entry = '', group] of groupBy(below, ({ name }) => name.split('/')[1])) {
      const [first] = group;
      const prefix = `charts/${entry}/`;
      if (group.some(({ name }) => name === `${prefix}Chart.yaml`)) {
        const files = group.map(({ name, bytes, place }) => new ChartFile(name.slice(prefix.length), bytes, place));
        vendored.push(await this.#assemble(files, first.at(), depth));
      } else if (!entry.endsWith('.tgz')) strays.push(first);
      else if (!isLfsPointer(first)) {
        vendored.push(await this.#archive(first.bytes, entryFor(entry, dependencies) ?? first.at(), depth));
      }
    }
    return { vendored, strays };
  }
}

const isLfsPointer = ({ bytes }: ChartFile): boolean => bytes.toString('latin1', 0, 23) === 'version https://git-lfs';

/** Why the deployer may have a chart's dependencies without downloading them. */
function doubtAboutDownloads(files: readonly ChartFile[]): string | undefined {
  if (files.some((file) => file.name.endsWith('.tgz') && isLfsPointer(file))) return 'it may be vendored with Git LFS';
  return files.some(({ place }) => typeof place !== 'string') ? 'a packaged chart asks for it' : undefined;
}

/** The dependency that `NAME-VERSION.tgz` was downloaded for. */
function entryFor(archive: string, dependencies: readonly Field[]): Origin | undefined {
  const stem = archive.replace(/(?:-v?\d+\.\d.*)?\.tgz$/, '');
  return dependencies.map((entry) => entry.at('name')).find((name) => name.text() === stem)?.origin;
}

/** A chart and every chart below it. */
export const withSubcharts = (chart: Chart): Chart[] => [chart, ...chart.subcharts.flatMap(withSubcharts)];

/** The templates of a chart and of every chart below it. */
export const templatesOf = memoize((chart: Chart): readonly ChartFile[] =>
  withSubcharts(chart).flatMap(({ files }) => files.filter((file) => file.isTemplate)),
);
