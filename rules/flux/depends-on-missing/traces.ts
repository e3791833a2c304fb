/** What is left of a Kustomization or HelmRelease that a `dependsOn` names and nothing applies. */

import {
  type Cluster,
  cachePer,
  type Dependency,
  dependenciesOf,
  dependentsOf,
  differByOneWord,
  dirname,
  type Field,
  fileOf,
  findAll,
  hasEntryPoint,
  isKustomizationFile,
  isReconciled,
  isSamePlace,
  isUnder,
  isYamlFile,
  type KubeObject,
  mayHideOwnFiles,
  mayShareNamespace,
  memoize,
  type Origin,
  peersOf,
  type Reconciled,
  type RepositoryView,
  resolvePath,
  type World,
} from '../../../src/analysis/index.ts';

export interface Trace {
  readonly is: 'commented' | 'removed' | 'unapplied' | 'renamed';
  readonly at: Field | Origin | undefined;
  /** The object that it is now called. */
  readonly meant?: KubeObject;
}

/** `base` is the world before the change, if there is one. */
export function traceOf(dependency: Dependency, base: World | undefined): Trace | undefined {
  const before = base?.clusters.find(({ name }) => name === dependency.dependent.home.name);
  return (
    commentedOut(dependency) ??
    succeeded(dependency, before) ??
    renamed(dependency) ??
    unapplied(dependency) ??
    removed(dependency, before)
  );
}

function manifestsOf({ dependent, group, kind, name, namespace }: Dependency): KubeObject[] {
  const { repository } = dependent.home.world;
  return perName(repository, name, () => objectsNamed(repository, name)).filter(
    (object) => object.is(group, kind) && mayShareNamespace(object.namespace, namespace),
  );
}

const perName = cachePer<RepositoryView, string, KubeObject[]>();

/** Searching the text first saves parsing the files that only list the name under `dependsOn`. */
function objectsNamed(repository: RepositoryView, name: string): KubeObject[] {
  const declares = new RegExp(`(?<!- )name["']?: +(?:&\\S+ +)?["']?${name.replace(/\W/g, '.')}(?![\\w-])`);
  return repository.files
    .filter((file) => isYamlFile(file) && repository.mentions(file, name) && repository.mentions(file, declares))
    .flatMap((file) => repository.objects(file))
    .filter((object) => object.name === name);
}

const COMMENTED_MANIFEST =
  /^# ?kind: (\w+)\r?\n# ?metadata:\r?\n(?:#.*\n){0,8}?# {2,5}name: (?:&\S+ )?["']?([\w.-]+)/gm;

const commentedManifestsIn = memoize((repository: RepositoryView) =>
  repository.files.filter(isYamlFile).flatMap((file) =>
    [...(repository.textOf(file) ?? '').matchAll(COMMENTED_MANIFEST)].map(
      ({ 0: text, 1: kind, 2: name = '', index }) => {
        const end = index + text.length;
        return { kind, name, at: { kind: 'text', file, start: end - name.length, end } satisfies Origin };
      },
    ),
  ),
);

const commentedResourcesIn = memoize((repository: RepositoryView) =>
  repository.files
    .filter((file) => isKustomizationFile(file) && repository.textOf(file)?.includes('#'))
    .flatMap((file) =>
      repository.comments(file).flatMap((at) => {
        const entry = /^[#\s]*-\s+["']?([^\s"']+)/.exec(at.string() ?? '')?.[1];
        const path = entry && resolvePath(dirname(file), entry);
        return path && !isUnder(file, path) ? { path, at } : [];
      }),
    ),
);

/** The manifest is in a comment, or its file is listed only in one. */
export function commentedOut(dependency: Dependency): Trace | undefined {
  const { home } = dependency.dependent;
  const { repository } = home.world;
  const files = manifestsOf(dependency).map(({ origin }) => fileOf(origin));
  const found = files.length
    ? commentedResourcesIn(repository).find(({ path }) => files.some((file) => isUnder(file, path)))
    : commentedManifestsIn(repository).find(({ kind, name }) => kind === dependency.kind && name === dependency.name);
  return found && { is: 'commented', at: found.at };
}

/** Finds a manifest that nothing applies. Only a cluster with an entry point shows which files are applied. */
function unapplied(dependency: Dependency): Trace | undefined {
  const { home } = dependency.dependent;
  if (!hasEntryPoint(home) || mayHideOwnFiles(home, dependency)) return undefined;
  const isRead = ({ origin }: KubeObject) => home.units.some(({ inputs }) => inputs.includes(fileOf(origin)));
  const manifest = manifestsOf(dependency).find((each) => !isRead(each));
  return manifest && { is: 'unapplied', at: manifest.at('metadata', 'name') };
}

const removed = (dependency: Dependency, before: Cluster | undefined): Trace | undefined =>
  before && findAll(before, dependency).length ? { is: 'removed', at: undefined } : undefined;

/** The change gave it a new name: a Kustomization that is new builds the directory that it built. */
function succeeded(dependency: Dependency, before: Cluster | undefined): Trace | undefined {
  const { home } = dependency.dependent;
  const [old] = before?.declaredBy(dependency) ?? [];
  if (old?.deployer !== 'flux' || !old.directory) return undefined;
  const meant = home.units.find(
    (unit) =>
      unit.deployer === 'flux' &&
      unit.directory === old.directory &&
      unit.declaration &&
      !before?.declaredBy(unit.declaration).length,
  )?.declaration;
  return meant && { is: 'renamed', at: meant.at('metadata', 'name'), meant };
}

/** A name with a word more or less, which could take the place of the missing one. */
function renamed(dependency: Dependency): Trace | undefined {
  const { dependent, group, kind, name, namespace } = dependency;
  if (manifestsOf(dependency).length) return undefined;
  const taken = [dependent, ...dependenciesOf(dependent).map(({ unit }) => unit)];
  const units = peersOf(dependent.home).flatMap((cluster) => cluster.units.filter(isReconciled));
  const isAkin = ({ declaration: other }: Reconciled) =>
    other?.is(group, kind) && mayShareNamespace(other.namespace, namespace) && differByOneWord(other.name, name);
  const comesLater = (unit: Reconciled) =>
    dependenciesOf(unit).some((each) => each.name === name || each.unit === dependent);
  const candidates = units.filter((unit) => isAkin(unit) && !taken.includes(unit) && !comesLater(unit));
  // Roots without an entry point may depend on units that are not in the repository. So more evidence is needed: either
  // nothing depends on the similar name, as after a rename, or no other entry has this name, as after a typing error.
  const isLone = () =>
    units
      .flatMap(dependenciesOf)
      .every((each) => each.name !== name || isSamePlace(each.entry.origin, dependency.entry.origin));
  const meant = candidates.find(
    (unit) => hasEntryPoint(dependent.home) || !dependentsOf(unit).length || isLone(),
  )?.declaration;
  return meant && { is: 'renamed', at: meant.at('metadata', 'name'), meant };
}
