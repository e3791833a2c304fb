import { isUnder } from '../../base/path.ts';
import type { Field } from '../../model/field.ts';
import { buildFailure } from '../../model/rendered.ts';
import type { FluxSource } from '../../model/units/flux.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { artifactPath } from '../../tools/flux/artifact-path.ts';
import type { DeployContext, Placement } from '../deployer.ts';
import { type Copy, copiesInto, keepsLayout, placeOf } from './external-artifact.ts';
import { resolveSource } from './source.ts';
import { type Found, type Located, locateInSource, titleOf, unseen } from './source-path.ts';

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
