import { memoize } from '../../base/collections.ts';
import { childPath, isUnder } from '../../base/path.ts';
import { KUSTOMIZATION_FILES } from '../../kube/kustomization-files.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { buildFailure } from '../../model/rendered.ts';
import { withEntries } from '../../model/write.ts';
import { parseEmbedded } from '../../yaml/parse.ts';
import { Build, type BuildContext, inputFile } from './build.ts';
import { type Inflating, inflate } from './charts.ts';
import { configIn, DEFAULT_CONFIG, mergeConfigs } from './config.ts';
import { Declined } from './declined.ts';
import { generate } from './generators.ts';
import { conform } from './go-types.ts';
import {
  CHART_GENERATOR,
  checkHeader,
  checkNotEmpty,
  entriesOf,
  firstDocument,
  GENERATOR,
  isComponent,
  strictKustomization,
} from './kustomization.ts';
import type { Loader, Reads } from './loader.ts';
import { isInline, isRemote } from './references.ts';
import { declinedBase } from './remote.ts';
import { resourcesIn } from './resource.ts';
import { BUILT_IN_TRANSFORMERS, transform } from './transformers.ts';
import { isBefore, transformAs } from './versions.ts';

const MAX_VISITS = 50_000;
const DECLINED_FIELDS = ['vars', 'crds', 'openapi', 'helmChartInflationGenerator'];

/** A base as it was built for some overlay. */
interface SharedBase {
  readonly build: Build;
  readonly read: Reads;
  readonly directories: readonly string[];
}

/** A step of one whole build. */
export interface KustomizationContext extends BuildContext {
  readonly run: TopLevelBuild;
  /** The namespace that the overlays above give to charts. */
  readonly namespace?: string | undefined;
}

/** One build from the top. */
interface TopLevelBuild {
  readonly inflatesCharts: boolean;
  /** Every base and component so far, in order. */
  readonly directories: string[];
  /** How many kustomizations it has built, and how many charts it has rendered. */
  visits: number;
  charts: number;
}

const resourcesInFile = memoize(resourcesIn);

/** The kustomization of a loader's directory. `entry` is what names the directory. */
export function loadKustomization(loader: Loader, entry: Field): Field {
  const file = loader.kustomizationFile();
  if (!file) throw buildFailure(`the directory ${loader.directory} has no kustomization.yaml`, entry);
  const { repository, version } = loader.view;
  const kustomization = strictKustomization(firstDocument(repository, file), version);
  if (!isBefore(version, '5.1')) checkNotEmpty(kustomization);
  return kustomization;
}

/** Adds what a kustomization lists to the build, and then transforms all that the build holds. */
export function* accumulate(outer: KustomizationContext, kustomization: Field): Inflating {
  checkHeader(kustomization);
  for (const name of DECLINED_FIELDS) {
    const field = kustomization.at(name);
    if (field.items().length || field.entries().length) throw new Declined(`the field ${name}`, field.keyOrigin);
  }
  const context = { ...outer, namespace: kustomization.at('namespace').text() || outer.namespace };
  for (const entry of entriesOf(kustomization, 'resources', 'bases')) yield* addResources(context, entry);
  const { version } = context.loader.view;
  const components = entriesOf(kustomization, 'components');
  const [early, late] = isBefore(version, '5.1') ? [components, []] : [[], components];
  for (const entry of early) yield* addComponent(context, entry);
  configure(context, kustomization);
  yield* runGenerators(context, kustomization);
  for (const entry of late) yield* addComponent(context, entry);
  transformAs(version, () => transform(context, kustomization));
  for (const config of yield* pluginConfigs(context, entriesOf(kustomization, 'transformers', 'validators'))) {
    const transformer = isBuiltIn(config) ? BUILT_IN_TRANSFORMERS.get(config.kind) : undefined;
    if (transformer) transformAs(version, () => transformer(context, config));
    else skipPlugin(context, config, 'both');
  }
  context.build.resources.checkUnique(kustomization.at('patches'));
}

function* addResources(context: KustomizationContext, entry: Field): Inflating {
  const { build, loader } = context;
  const gap = loader.unseen(entry);
  if (gap) return build.miss(gap, 'adds objects');
  const { repository, inputs } = loader.view;
  const path = loader.resolve(entry);
  if (repository.kind(path) === 'directory') return yield* addBase(context, path, entry);
  inputs.add(path);
  build.resources.add(resourcesInFile(repository.documents(path, 'kustomize')), entry);
}

/** The real kustomize is never given a remote base, so what one holds that is declined costs only that base. */
function* addBase(context: KustomizationContext, directory: string, entry: Field): Inflating {
  try {
    context.build.include(yield* baseIn(context, directory, entry), entry);
  } catch (error) {
    if (!(error instanceof Declined && isRemote(entry.text() ?? ''))) throw error;
    context.build.miss(declinedBase(entry, error), 'adds objects');
  }
}

/** A base is built once for all overlays and snapshots, unless what it gives depends on the overlay above it. */
function* baseIn(
  { loader: outer, run, namespace }: KustomizationContext,
  directory: string,
  entry: Field,
): Inflating<Build> {
  const { repository, decrypts, filter, version, isRootOnly } = outer.view;
  const key = `kustomize base ${decrypts} ${filter?.id} ${version} ${isRootOnly} ${outer.enter(directory, entry).directory}`;
  const shared = repository.recall<SharedBase>(key);
  // A base that holds this overlay is a cycle from here, though it was none from elsewhere.
  if (shared && !shared.directories.some((inner) => outer.chain.some((visited) => isUnder(visited, inner)))) {
    outer.noteReads(shared.read);
    for (const inner of shared.directories) run.directories.push(inner);
    return shared.build;
  }
  const { read, keep, end } = repository.record();
  const loader = outer.enter(directory, entry, {
    ...outer.view,
    repository: read,
    inputs: new Set(),
    downloads: new Set(),
  });
  const [start, charts] = [run.directories.length, run.charts];
  const build = new Build();
  try {
    const kustomization = open(run, loader, entry);
    if (isComponent(kustomization))
      throw buildFailure(`${entry.text()} is a Component, so it belongs under components`, entry);
    yield* accumulate({ build, loader, run, namespace }, kustomization);
  } finally {
    end();
    outer.noteReads(loader.view);
  }
  // A chart is rendered into the namespace of the overlay above it.
  if (run.charts === charts && !shared) {
    const directories = [...new Set(run.directories.slice(start))];
    const { inputs, downloads } = loader.view;
    keep(key, { build, read: { inputs, downloads }, directories } satisfies SharedBase);
  }
  return build;
}

function* addComponent(context: KustomizationContext, entry: Field): Inflating {
  const gap = context.loader.unseen(entry);
  if (gap) return context.build.miss(gap, 'both');
  const directory = context.loader.resolve(entry);
  if (context.loader.view.repository.kind(directory) === 'file') {
    throw buildFailure(`${entry.text()} is a file, and a component must be a directory`, entry);
  }
  const loader = context.loader.enter(directory, entry);
  const kustomization = open(context.run, loader, entry);
  if (!isComponent(kustomization))
    throw buildFailure(`${entry.text()} is not of kind Component, so it belongs under resources`, entry);
  yield* accumulate({ ...context, loader }, kustomization);
}

function open(run: TopLevelBuild, loader: Loader, entry: Field): Field {
  if (++run.visits > MAX_VISITS) {
    throw buildFailure('the build includes more than the limit of 50,000 kustomizations', entry);
  }
  run.directories.push(loader.directory);
  const kustomization = loadKustomization(loader, entry);
  for (const name of KUSTOMIZATION_FILES) {
    const file = childPath(loader.directory, name);
    if (loader.view.inputs.has(file)) loader.checkNotWithheld(file, entry);
  }
  return kustomization;
}

function configure(context: BuildContext, kustomization: Field): void {
  let config = DEFAULT_CONFIG;
  for (const entry of entriesOf(kustomization, 'configurations')) {
    const file = inputFile(context, entry);
    if (file) config = mergeConfigs(config, configIn(firstDocument(context.loader.view.repository, file)), entry);
  }
  context.build.configure(config, kustomization.at('configurations'));
}

function* runGenerators(context: KustomizationContext, kustomization: Field): Inflating {
  const options = kustomization.at('generatorOptions');
  for (const entry of entriesOf(kustomization, 'configMapGenerator')) generate(context, 'ConfigMap', entry, options);
  for (const entry of entriesOf(kustomization, 'secretGenerator')) generate(context, 'Secret', entry, options);
  for (const entry of entriesOf(kustomization, 'helmCharts')) {
    yield* addChart(context, entry, kustomization.at('helmGlobals'), kustomization.at('helmCharts'));
  }
  for (const config of yield* pluginConfigs(context, entriesOf(kustomization, 'generators'))) {
    const kind = isBuiltIn(config) ? config.kind : undefined;
    if (kind === 'HelmChartInflationGenerator') {
      const entry = conform(config, CHART_GENERATOR, 'lenient', 'a generator');
      yield* addChart({ ...context, namespace: undefined }, entry, entry, config.at('kind'));
    } else if (kind === 'ConfigMapGenerator' || kind === 'SecretGenerator') {
      const identity = config
        .at('metadata')
        .entries()
        .filter(([key]) => !config.at(key).value);
      const entry = conform(withEntries(config, identity), { ...GENERATOR, type: 'string' }, 'lenient', 'a generator');
      generate(context, kind === 'SecretGenerator' ? 'Secret' : 'ConfigMap', entry);
    } else skipPlugin(context, config, 'adds objects');
  }
}

function* addChart(context: KustomizationContext, entry: Field, globals: Field, cause: Field): Inflating {
  if (!context.run.inflatesCharts) {
    throw buildFailure('kustomize is run here without --enable-helm, so it cannot render a chart', cause.keyOrigin);
  }
  context.run.charts++;
  yield* inflate(context, entry, globals, context.namespace);
}

/** The objects that configure generators or transformers. They may be inline, in files, or built by a kustomization. */
function* pluginConfigs(context: KustomizationContext, entries: readonly Field[]): Inflating<KubeObject[]> {
  if (!entries.length) return [];
  const build = new Build();
  for (const entry of entries) {
    if (isInline(entry.text() ?? '')) build.resources.add(resourcesIn(parseEmbedded(entry, 'kustomize')), entry);
    else yield* addResources({ ...context, build }, entry);
  }
  for (const gap of build.gaps) context.build.miss(gap, 'both');
  return build.resources.all.map(({ object }) => object);
}

const isBuiltIn = (config: KubeObject): boolean => config.at('apiVersion').value === 'builtin';

function skipPlugin({ build }: BuildContext, config: KubeObject, effect: 'adds objects' | 'both'): void {
  const at = config.at('kind').origin;
  if (isBuiltIn(config)) throw new Declined(`the built-in plugin ${config.kind}`, at);
  const remedy = 'synclint runs no plugin; pipe the output of kustomize into `synclint -`';
  build.miss({ reason: `${config.kind} is a kustomize plugin`, remedy, at }, effect);
}
