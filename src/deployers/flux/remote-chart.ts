/** The chart that Flux's source-controller would download. */
import { basename } from '../../base/path.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { FluxSource } from '../../model/units/flux.ts';
import type { RemoteChart } from '../../render/helm/request.ts';
import type { DeployContext, Placement } from '../deployer.ts';
import { findIn } from './config-data.ts';
import { mayBe, urlOf } from './source.ts';

/** From a HelmRepository. */
export function chartInRepository(
  context: DeployContext,
  placement: Placement,
  source: FluxSource,
  chartSpec: Field,
): RemoteChart {
  const versionAt = chartSpec.at('version');
  const name = chartSpec.at('chart').text() ?? '';
  const access = accessTo(context, placement, source);
  return { kind: 'remote', repository: urlOf(source.object), name, version: versionAt.text(), versionAt, ...access };
}

/** From an OCIRepository. Follows `getArtifactRef`. */
export function chartInArtifact(
  context: DeployContext,
  placement: Placement,
  source: FluxSource,
  object: KubeObject,
): RemoteChart {
  const url = (urlOf(object) ?? '').replace(/\/$/, '');
  const name = basename(url);
  const ref = object.at('spec', 'ref');
  const [digest, semver, tag] = ['digest', 'semver', 'tag'].map((key) =>
    ref.at(key).text() ? ref.at(key) : undefined,
  );
  return {
    kind: 'remote',
    repository: url.slice(0, -name.length - 1),
    name,
    version: (semver ?? tag)?.text() ?? 'latest',
    digest: digest?.text(),
    selection: {
      isRange: semver !== undefined,
      semverFilter: semver && !digest ? ref.at('semverFilter').text() : undefined,
      mediaType: object.at('spec', 'layerSelector', 'mediaType').text(),
    },
    versionAt: digest ?? semver ?? tag,
    nameAt: object.at('spec', 'url'),
    ...accessTo(context, placement, source),
  };
}

function accessTo(context: DeployContext, placement: Placement, source: FluxSource) {
  const setting = (key: string) => source.object?.at('spec', key).value;
  const hasProvider = (setting('provider') ?? 'generic') !== 'generic';
  return {
    plainHttp: setting('insecure') === true,
    hasOwnLogin: hasProvider || ['secretRef', 'certSecretRef', 'serviceAccountName'].some(setting),
    doubt: isOneOfSeveral(context, placement, source) ? 'its source is written in several ways' : undefined,
  };
}

/** A source that its cluster does not show is found by name alone, and a namesake or a patch may be the real one. */
function isOneOfSeveral({ repository }: DeployContext, { cluster }: Placement, { reference }: FluxSource): boolean {
  if (findIn(cluster, reference)) return false;
  const written = repository.written(reference.group, reference.kind).filter((object) => mayBe(object, reference));
  return new Set(written.map((object) => JSON.stringify(object.at('spec').value))).size > 1;
}
