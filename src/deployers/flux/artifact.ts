import { isUnder, resolvePath } from '../../base/path.ts';
import { withoutLogin } from '../../base/url.ts';
import type { Undownloaded } from '../../model/address.ts';
import type { Field } from '../../model/field.ts';
import { onlyRootOf, respeltPath } from '../../model/nearest-path.ts';
import { anything, buildFailure, Failure, type Gap } from '../../model/rendered.ts';
import type { FluxSource } from '../../model/units/flux.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { FileFilter } from '../../render/kustomize/index.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { artifactPath } from '../../tools/flux/artifact-path.ts';
import type { DeployContext, Placement } from '../deployer.ts';
import { gapElsewhere, locateSource } from '../sources.ts';
import { addressOf } from './address.ts';
import { type Copy, copiesInto, keepsLayout, placeOf } from './external-artifact.ts';
import { copyRootOf, identify, resolveSource, revisionOf, urlOf } from './source.ts';
import { sourceFilter } from './source-ignore.ts';

/** A path of a source's artifact, as it lies in the file tree. */
export interface Found {
  readonly is: 'found';
  readonly path: string;
  /** The source's root. */
  readonly root: string;
  readonly filter: FileFilter;
  /** Why the artifact may hold files that are not here, so that a missing one is no fault. */
  readonly incomplete?: string | undefined;
}

export type Located =
  Found | { readonly is: 'missing'; readonly failure: Failure } | { readonly is: 'unseen'; readonly gap: Gap };

/** Finds the path that `at` holds. */
export function locate(context: DeployContext, placement: Placement, source: FluxSource, at: Field): Located {
  const path = artifactPath(at.string());
  if (isUnknown(path) || isUnknown(source.reference.name)) {
    const reason = `path ${path} of ${titleOf(source)} depends on a variable that cannot be seen`;
    return unseen(reason, 'give its value under `variables` in .synclint.yaml', at);
  }
  return source.reference.kind === 'ExternalArtifact'
    ? locateInGenerated(context, placement, source, path, at)
    : locateInSource(context, placement, source, path, at);
}

function locateInSource(
  context: DeployContext,
  placement: Placement,
  source: FluxSource,
  path: string,
  at: Field,
): Located {
  const { address, at: revision } = source.object ? addressOf(source.object) : {};
  const located = locateSource(context, {
    copyRoot: copyRootOf(placement, path),
    ...identify(context, placement, source),
    address: source.bootstrap ? undefined : address,
    path,
    isNamesake: (here) =>
      !source.bootstrap &&
      (isBuiltAbove(placement, here, source) || includesThisRepository(context, placement, source)),
  });
  if (located.is === 'elsewhere') return elsewhere(context, source, path, at, located.download);
  if (located.is === 'absent') {
    const related = [{ at: at.origin, label: `${titleOf(source)} is used here` }];
    return { is: 'missing', failure: new Failure('build', located.cause, revision ?? at, related) };
  }

  const spec = source.object?.at('spec');
  const incomplete = joinedWith(spec);
  const filter = filterOf(context, located.root, spec);
  const found = located.path && context.repository.kind(located.path) ? located.path : undefined;
  const cause = found && filter.reasonFor(found, context.repository);
  if (found && !cause) return { is: 'found', path: found, root: located.root, filter, incomplete };
  if (incomplete || (located.is === 'assumed' && !source.bootstrap)) return elsewhere(context, source, path, at);
  const message = `path ${path} is not in ${titleOf(source)}${cause ? `: ${cause}` : ''}`;
  const written = at.text() ?? '';
  const meant = located.path && !found ? respeltPath(context.repository, located.path, written) : undefined;
  return {
    is: 'missing',
    failure: buildFailure(meant ? `${message}; did you mean ${meant}?` : message, at, { written, meant }),
  };
}

/**
 * Whether an ancestor builds the same directory from another source. Then the path lies in another repository with the
 * same layout.
 */
function isBuiltAbove({ parent }: Placement, directory: string, { reference }: FluxSource): boolean {
  for (let unit = parent; unit; unit = unit.parent) {
    if (unit.deployer === 'flux' && unit.directory === directory) return unit.source?.reference.name !== reference.name;
  }
  return false;
}

/** A private repository may lay its own overlays, at the same paths, over a public one. */
const includesThisRepository = (
  context: DeployContext,
  placement: Placement,
  { object, reference }: FluxSource,
): boolean =>
  (object?.at('spec', 'include').items() ?? []).some((entry) => {
    const included = resolveSource(context, placement, {
      ...reference,
      name: entry.at('repository', 'name').string() ?? '',
    });
    return context.repository.isOwnUrl(urlOf(included.object));
  });

function joinedWith(spec: Field | undefined): string | undefined {
  if (spec?.at('include').items().length) return 'the source includes other repositories';
  return spec?.at('recurseSubmodules').value === true ? 'the source has submodules' : undefined;
}

function filterOf({ repository }: DeployContext, root: string, spec: Field | undefined): FileFilter {
  const patterns = spec?.at('ignore').string();
  const ignored = sourceFilter(repository, root, patterns);
  const sparse = (spec?.at('sparseCheckout').items() ?? []).flatMap(
    (directory) => resolvePath(root, artifactPath(directory.string())) ?? [],
  );
  if (!sparse.length) return ignored;
  return {
    id: JSON.stringify([ignored.id, sparse]),
    reasonFor: (path, repository) =>
      sparse.some((kept) => overlap(path, kept)) ? ignored.reasonFor(path, repository) : 'sparseCheckout leaves it out',
  };
}

const overlap = (a: string, b: string): boolean => isUnder(a, b) || isUnder(b, a);

function locateInGenerated(
  context: DeployContext,
  placement: Placement,
  source: FluxSource,
  path: string,
  at: Field,
): Located {
  const copies = copiesInto(context, placement, source.reference);
  const serving = copies.filter((copy) => overlap(path, copy.to));
  const places = serving.flatMap((copy) => {
    const place = placeOf(copy, path);
    const from = resolveSource(context, placement, copy.source);
    const located = place === undefined ? undefined : locateInSource(context, placement, from, place, at);
    return located?.is === 'missing' ? [] : [located];
  });
  const [first] = places;
  if (copies.length && !places.length) {
    return { is: 'missing', failure: buildFailure(`path ${path} is not in ${titleOf(source)}`, at) };
  }
  if (first?.is === 'unseen') return first;
  if (!first || places.some((place) => place?.is !== 'found' || place.path !== first.path)) {
    const reason = copies.length
      ? `path ${path} of ${titleOf(source)} is put together from several places`
      : `nothing in the repository says what ${titleOf(source)} holds`;
    return unseen(reason, 'make it with an ArtifactGenerator that only copies files of this repository', at);
  }
  return narrowed(first, copies, titleOf(source));
}

function narrowed(found: Found, copies: readonly Copy[], title: string): Found {
  const isCopied = (path: string, repository: Repository) =>
    copies.some((copy) => copy.takes(found.root === '.' ? path : path.slice(found.root.length + 1), repository));
  return {
    ...found,
    filter: {
      id: JSON.stringify([found.filter.id, title, copies.map(({ entry }) => entry.value)]),
      reasonFor: (path, repository) =>
        found.filter.reasonFor(path, repository) ??
        (isCopied(path, repository) ? undefined : `it is not copied into ${title}`),
    },
    incomplete: keepsLayout(copies) ? found.incomplete : `${title} rearranges the files`,
  };
}

function elsewhere(
  context: DeployContext,
  source: FluxSource,
  path: string,
  at: Field,
  download?: Undownloaded,
): Located {
  const url = withoutLogin(urlOf(source.object) ?? '');
  if (!source.object || !url) {
    const reason = `path ${path} comes from ${titleOf(source)}, which cannot be seen`;
    return unseen(reason, 'declare that source in the repository', at);
  }
  const revision = context.repository.isOwnUrl(url) ? ` at ${revisionOf(source.object)}` : '';
  const root = source.reference.kind === 'GitRepository' ? undefined : onlyRootOf(context.repository, path);
  const remedy = root
    ? `if that is made from ${root}, add \`${url}: ${root}\` under \`sources\` in .synclint.yaml`
    : `check it out and run with --source ${url}=PATH`;
  return { is: 'unseen', gap: gapElsewhere(download, `path ${path} comes from ${url}${revision}`, remedy, at) };
}

const unseen = (reason: string, remedy: string, at: Field): Located => ({
  is: 'unseen',
  gap: { reason, remedy, at: at.origin, hides: anything },
});

const titleOf = ({ reference }: FluxSource): string => `${reference.kind} ${reference.name}`;
