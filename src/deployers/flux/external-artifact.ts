import { DOUBLESTAR, fixedPartOf, globMatcher, isGlob } from '../../base/glob.ts';
import { ancestors, basename, childPath, isUnder, relativePath } from '../../base/path.ts';
import type { Field } from '../../model/field.ts';
import { type KubeObject, namespacesMatch, type Reference } from '../../model/object.ts';
import type { Cluster } from '../../model/world.ts';
import { causedBy, withEntries } from '../../model/write.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { artifactPath } from '../../tools/flux/artifact-path.ts';
import type { DeployContext, Placement } from '../deployer.ts';
import { type Captures, capturesOf, filledIn, matchesBelow, splitPattern } from './path-pattern.ts';
import { resolveSource, sourceReference } from './source.ts';
import { locateInSource } from './source-path.ts';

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

/** An entry of an ArtifactGenerator's `artifacts`. */
interface Maker {
  readonly generator: KubeObject;
  readonly made: Field;
}

/** The entries whose name is the artifact's, or a template that could give it. */
const makersOf = (generators: readonly KubeObject[], { name, namespace }: Reference): Maker[] =>
  generators
    .filter((generator) => namespacesMatch(generator.namespace, namespace))
    .flatMap((generator) =>
      generator
        .at('spec', 'artifacts')
        .items()
        .filter((made) => capturesOf(made.at('name').text() ?? '', name))
        .map((made) => ({ generator, made })),
    );

/** None if no ArtifactGenerator in view makes the artifact. */
export function copiesInto(context: DeployContext, placement: Placement, artifact: Reference): Copy[] {
  const { group, kind } = GENERATOR;
  const applied = makersOf(placement.cluster.all(group, kind), artifact);
  for (const maker of applied.length ? applied : makersOf(context.repository.written(group, kind), artifact)) {
    const captures = capturesFor(context, placement, maker, artifact.name);
    if (!captures) continue;
    const entries = maker.made.at('copy').items();
    return entries.flatMap((written) => {
      const filled = (key: string) =>
        [key, causedBy(written.at(key), filledIn(written.at(key).string() ?? '', captures))] as const;
      const entry = captures.size ? withEntries(written, [filled('from'), filled('to')]) : written;
      const from = aliased(maker.generator, entry.at('from'));
      return from ? [copyOf(entry, from.source, from.path, context.repository)] : [];
    });
  }
  return [];
}

/** Reads `@alias/path`. */
function aliased(generator: KubeObject, written: Field): { source: Reference; path: string } | undefined {
  const [, alias, path = ''] = /^@([^/]+)\/?(.*)$/.exec(written.string() ?? '') ?? [];
  const source = generator
    .at('spec', 'sources')
    .items()
    .find((each) => each.at('alias').value === alias);
  return source && { source: sourceReference(source, generator), path };
}

/** Those of the directory for which `pathPattern` gives this name, if there is one. */
function capturesFor(
  context: DeployContext,
  placement: Placement,
  { generator, made }: Maker,
  name: string,
): Captures | undefined {
  const [template, pathPattern] = [made.at('name').text() ?? '', generator.at('spec', 'pathPattern')];
  const pattern = aliased(generator, pathPattern);
  if (!pattern) return template === name ? new Map() : undefined;
  const { fixed, segments } = splitPattern(pattern.path);
  const source = resolveSource(context, placement, pattern.source);
  const located = locateInSource(context, placement, source, artifactPath(fixed), pathPattern);
  // The name is then the only clue. It leads to the source's own gap, whose remedy brings that into view.
  if (located.is === 'unseen') return capturesOf(template, name);
  const matches = located.is === 'found' ? matchesBelow(context.repository, located, segments) : [];
  return matches.find((captures) => filledIn(template, captures).toLowerCase() === name);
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
  return makersOf(cluster.all(GENERATOR.group, GENERATOR.kind), source).length ? [] : [GENERATOR];
}
