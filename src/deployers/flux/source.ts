import { normalizeUrl } from '../../base/url.ts';
import type { Field } from '../../model/field.ts';
import { type KubeObject, namespacesMatch, type Reference } from '../../model/object.ts';
import type { FluxSource } from '../../model/units/flux.ts';
import type { FluxUnit } from '../../model/world.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { artifactPath } from '../../tools/flux/artifact-path.ts';
import { SOURCE_GROUP } from '../../tools/flux/kinds.ts';
import type { DeployContext, Placement } from '../deployer.ts';
import type { SourceRequest } from '../sources.ts';
import { findIn } from './config-data.ts';
import { artifactRootOf } from './stand-ins.ts';

/** What `flux bootstrap` makes. */
const DEFAULT_SOURCE: Reference = {
  group: SOURCE_GROUP,
  kind: 'GitRepository',
  namespace: 'flux-system',
  name: 'flux-system',
};

export const isBootstrapFile = (file: string): boolean => /(^|\/)flux-system\/gotk-[^/]*\.ya?ml$/.test(file);

export const bootstrapFilesIn = (repository: Repository): readonly string[] =>
  repository.query('flux bootstrap files', ({ files }) => files.filter(isBootstrapFile));

export const sourceReference = (ref: Field, referrer: KubeObject): Reference => ({
  group: SOURCE_GROUP,
  kind: ref.at('kind').text() ?? '',
  namespace: ref.at('namespace').text() || referrer.namespace,
  name: ref.at('name').text() ?? '',
});

/** A missing namespace matches any, since an overlay that is out of view may set it. */
export const mayBe = (a: Reference, b: Reference): boolean =>
  a.name === b.name && a.kind === b.kind && a.group === b.group && namespacesMatch(a.namespace, b.namespace);

/** A whole object of that name, wherever it is written. */
export const writtenSource = ({ repository }: DeployContext, reference: Reference): KubeObject | undefined =>
  repository
    .written(reference.group, reference.kind)
    .find(
      (object) =>
        mayBe(object, reference) && (object.at('spec', 'url').present || object.at('spec', 'sourceRef').present),
    );

export function resolveSource(context: DeployContext, placement: Placement, reference: Reference): FluxSource {
  return {
    reference,
    object: findIn(placement.cluster, reference) ?? writtenSource(context, reference),
    bootstrap: placement.entryPoint || mayBe(reference, entrySource(placement)?.reference ?? DEFAULT_SOURCE),
  };
}

/** What decides whether a source is this repository. */
export function identify(
  context: DeployContext,
  placement: Placement,
  source: FluxSource,
): Omit<SourceRequest, 'path' | 'address'> {
  const url = urlOf(source.object);
  const entry = placement.entryPoint ? source : entrySource(placement);
  if (entry && source.bootstrap) return { url, onDeployedBranch: true, own: true };

  const copyRoot = entry || source.object ? undefined : artifactRootOf(context, source.reference);
  if (copyRoot) return { url, onDeployedBranch: true, own: true, copyRoot };

  const bootstrap = entry
    ? entry.object
    : (findIn(placement.cluster, DEFAULT_SOURCE) ?? (source.bootstrap ? source.object : undefined));
  const bootstrapUrl = urlOf(bootstrap);
  const deployed =
    bootstrap?.kind === 'GitRepository' && bootstrapUrl
      ? [revisionOf(bootstrap)]
      : ['main', 'master', ...(context.repository.git?.branches ?? [])];
  return {
    url,
    onDeployedBranch: source.object?.kind === 'GitRepository' && deployed.includes(revisionOf(source.object)),
    own: !!entry && !!url && !!bootstrapUrl && normalizeUrl(url) === normalizeUrl(bootstrapUrl),
  };
}

export const urlOf = (source: KubeObject | undefined): string | undefined => source?.at('spec', 'url').string();

function entryUnit({ cluster }: Placement): FluxUnit | undefined {
  const [first] = cluster.units;
  return first?.deployer === 'flux' && first.entryPoint ? first : undefined;
}

export const entrySource = (placement: Placement): FluxSource | undefined => entryUnit(placement)?.source;

/**
 * An entry point that lies in `copy/clusters/prod` and syncs `clusters/prod` shows that its source starts at `copy`.
 * `path` is that of the unit being built, which may be the entry point itself.
 */
export function copyRootOf(placement: Placement, path: string): string | undefined {
  const synced = placement.entryPoint ? path : artifactPath(entryUnit(placement)?.spec.at('path').string());
  const directory = placement.cluster.name;
  return directory.endsWith(`/${synced}`) ? directory.slice(0, -synced.length - 1) : undefined;
}

/** A branch by its short name, and anything else in a form that no branch has. */
export function revisionOf(gitRepository: KubeObject): string {
  const ref = gitRepository.at('spec', 'ref');
  const key = ['commit', 'name', 'semver', 'tag'].find((each) => ref.at(each).present);
  if (!key) return ref.at('branch').text() ?? 'master';
  return `${key} ${ref.at(key).text()}`.replace(/^name refs\/heads\//, '');
}
