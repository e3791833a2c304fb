/** `.Capabilities` */
import { cachePer } from '../../../base/collections.ts';
import { fn, functionsOf, shallow } from '../../gotemplate/function.ts';
import { Slice, Struct } from '../../gotemplate/values.ts';
import { withoutSuffix } from '../chart/validate.ts';
import type { HelmMajor } from '../request.ts';

/** The release of each Helm whose behaviour is followed. */
const BUILDS = {
  3: { package: 'chartutil', version: 'v3.19.0', go: 'go1.24.7', client: undefined },
  4: { package: 'common', version: 'v4.2.0', go: 'go1.26.3', client: 'v1.36' },
} as const;

const made = cachePer<ReadonlySet<string>, string, Struct>();

/** No template can change it, so all runs share one. */
export const capabilitiesOf = (helm: HelmMajor, kubeVersion: string, apiVersions: ReadonlySet<string>): Struct =>
  made(apiVersions, `${helm} ${kubeVersion}`, () => {
    const methods = functionsOf({ Has: shallow(fn(['any', 'string'], (_, api) => apiVersions.has(api))) });
    return new Struct(
      { name: `*${BUILDS[helm].package}.Capabilities`, isPointer: true },
      {
        KubeVersion: kubeVersionOf(helm, kubeVersion),
        APIVersions: new Slice([...apiVersions], { name: `${BUILDS[helm].package}.VersionSet`, methods }),
        HelmVersion: buildInfoOf(helm),
      },
    );
  });

/** Follows `ParseKubeVersion`. Only Helm 4 keeps a vendor's suffix. */
function kubeVersionOf(helm: HelmMajor, given: string): Struct {
  const plain = withoutSuffix(given);
  const Version = helm === 3 ? plain : given.replace(/^v?/, 'v');
  const [Major = '', Minor = ''] = plain.slice(1).split('.');
  const methods = functionsOf({ String: fn(['any'], () => plain), GitVersion: fn(['any'], () => Version) });
  return new Struct({ name: `${BUILDS[helm].package}.KubeVersion`, methods }, { Version, Major, Minor });
}

function buildInfoOf(helm: HelmMajor): Struct {
  const { version, go, client } = BUILDS[helm];
  const json = { version, git_tree_state: 'clean', go_version: go, ...(client && { kube_client_version: client }) };
  return new Struct(
    { name: 'version.BuildInfo', toJson: () => new Struct({ name: 'version.BuildInfo' }, json) },
    {
      Version: version,
      GitCommit: '',
      GitTreeState: 'clean',
      GoVersion: go,
      ...(client && { KubeClientVersion: client }),
    },
  );
}
