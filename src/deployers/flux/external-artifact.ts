import { DOUBLESTAR, fixedPartOf, globMatcher, isGlob } from '../../base/glob.ts';
import { ancestors, basename, childPath, isUnder, relativePath } from '../../base/path.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject, Reference } from '../../model/object.ts';
import type { Cluster } from '../../model/world.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { artifactPath } from '../../tools/flux/artifact-path.ts';
import type { DeployContext, Placement } from '../deployer.ts';
import { mayBe, sourceReference } from './source.ts';

const GENERATOR = { group: 'source.extensions.fluxcd.io', kind: 'ArtifactGenerator' } as const;

/** One entry of an ArtifactGenerator's `copy` list: `from` in the source becomes `to` in the artifact. */
export interface Copy {
  readonly entry: Field;
  readonly source: Reference;
  readonly from: string;
  readonly to: string;
  /** Whether it copies this path of the source, or something below it. */
  takes(path: string, repository: Repository): boolean;
}

/** What makes an ExternalArtifact, among `generators`. */
function makerOf(generators: readonly KubeObject[], artifact: Reference): [KubeObject, Field] | undefined {
  for (const generator of generators) {
    const made = generator
      .at('spec', 'artifacts')
      .items()
      .find((entry) =>
        mayBe(artifact, { ...artifact, namespace: generator.namespace, name: entry.at('name').text() ?? '' }),
      );
    if (made) return [generator, made];
  }
  return undefined;
}

/** None if no ArtifactGenerator in view makes the artifact. */
export function copiesInto({ repository }: DeployContext, placement: Placement, artifact: Reference): Copy[] {
  const { group, kind } = GENERATOR;
  const [generator, made] =
    makerOf(placement.cluster.all(group, kind), artifact) ?? makerOf(repository.written(group, kind), artifact) ?? [];
  if (!generator || !made) return [];
  return made
    .at('copy')
    .items()
    .flatMap((entry) => {
      const [, alias, pattern = ''] = /^@([^/]+)\/?(.*)$/.exec(entry.at('from').string() ?? '') ?? [];
      const source = generator
        .at('spec', 'sources')
        .items()
        .find((each) => each.at('alias').value === alias);
      return source ? [copyOf(entry, sourceReference(source, generator), pattern, repository)] : [];
    });
}

/** `dir/**` gives the contents of `dir`, any other glob keeps whole paths, and a plain name goes into a directory. */
function copyOf(entry: Field, source: Reference, pattern: string, repository: Repository): Copy {
  const from = artifactPath(fixedPartOf(pattern));
  const target = (entry.at('to').string() ?? '').replace(/^@artifact/, '');
  const keepsName = !isGlob(pattern) && from !== '.' && (target.endsWith('/') || repository.kind(from) === 'directory');
  const keepsPath = isGlob(pattern) && artifactPath(pattern) !== childPath(from, '**');
  const matches = isGlob(pattern) ? globMatcher(artifactPath(pattern), DOUBLESTAR) : () => true;
  const exclusions = entry
    .at('exclude')
    .items()
    .map((glob) => globMatcher(glob.string() ?? '', DOUBLESTAR));
  const isExcluded = (path: string) => exclusions.some((excludes) => excludes(path));
  return {
    entry,
    source,
    from,
    to: artifactPath(`${target}/${keepsPath ? from : keepsName ? basename(from) : ''}`),
    takes: (path, read) =>
      isUnder(from, path) ||
      (isUnder(path, from) &&
        (read.kind(path) === 'directory' || [path, ...ancestors(path)].some((each) => matches(each))) &&
        ![path, relativePath(from, path), basename(path)].some(isExcluded)),
  };
}

/** Where a path of the artifact lies in the copy's source. None if the source has no directory in that place. */
export function placeOf({ from, to }: Copy, path: string): string | undefined {
  if (isUnder(path, to)) return artifactPath(childPath(from, relativePath(to, path)));
  const below = relativePath(path, to);
  return `/${from}`.endsWith(`/${below}`) ? artifactPath(from.slice(0, -below.length)) : undefined;
}

/** Relative paths mean the same in the artifact as in the repository only if all copies move files alike. */
export const keepsLayout = (copies: readonly Copy[]): boolean =>
  new Set(copies.map((copy) => `${copy.source.name}:${placeOf(copy, '.') ?? copy.entry.at('from').text()}`)).size <= 1;

/** What must be in a cluster for a source to be resolved. No manifest declares an ExternalArtifact. */
export function sourceNeeds(source: Reference, cluster: Cluster): Partial<Reference>[] {
  if (source.kind !== 'ExternalArtifact') return [source];
  return makerOf(cluster.all(GENERATOR.group, GENERATOR.kind), source) ? [] : [GENERATOR];
}
