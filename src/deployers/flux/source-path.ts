/** Where a path of a GitRepository, OCIRepository or Bucket lies in the file tree. */

import { basename } from '../../base/path.ts';
import { normalizeUrl, withoutLogin } from '../../base/url.ts';
import type { Undownloaded } from '../../model/address.ts';
import type { Field } from '../../model/field.ts';
import { onlyRootOf, respeltPath } from '../../model/nearest-path.ts';
import { anything, buildFailure, Failure, type Gap } from '../../model/rendered.ts';
import type { FluxSource } from '../../model/units/flux.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { FileFilter } from '../../render/kustomize/index.ts';
import type { DeployContext, Placement } from '../deployer.ts';
import { gapElsewhere, locateSource } from '../sources.ts';
import { addressOf } from './address.ts';
import { artifactFilter } from './artifact-filter.ts';
import { copyRootOf, entrySource, identify, resolveSource, revisionOf, urlOf } from './source.ts';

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

export function locateInSource(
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
      (isBuiltAbove(placement, here, source) ||
        hasAnotherName(context, placement, source) ||
        includesThisRepository(context, placement, source)),
  });
  if (located.is === 'elsewhere') return elsewhere(context, source, path, at, located.download);
  if (located.is === 'absent') {
    const related = [{ at: at.origin, label: `${titleOf(source)} is used here` }];
    return { is: 'missing', failure: new Failure('build', located.cause, revision ?? at, related) };
  }

  const incomplete = joinedWith(source.object?.at('spec'));
  const filter = artifactFilter(context.repository, located.root, source);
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

/** A fork or a mirror keeps the name of its repository. Only an entry point shows for sure what this one is called. */
function hasAnotherName({ repository }: DeployContext, placement: Placement, { object }: FluxSource): boolean {
  const [url, own] = [urlOf(object), urlOf(entrySource(placement)?.object)];
  if (object?.kind !== 'GitRepository' || !url || !own || isUnknown(url + own)) return false;
  return basename(normalizeUrl(url)) !== basename(normalizeUrl(own)) && !repository.isOwnUrl(url);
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

export const unseen = (reason: string, remedy: string, at: Field): Located => ({
  is: 'unseen',
  gap: { reason, remedy, at: at.origin, hides: anything },
});

export const titleOf = ({ reference }: FluxSource): string => `${reference.kind} ${reference.name}`;
