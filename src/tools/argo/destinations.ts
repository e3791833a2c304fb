import { memoize } from '../../base/collections.ts';
import { fromBase64 } from '../../base/text.ts';
import { IN_CLUSTER } from '../../kube/argo-application.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { KubeObject } from '../../model/object.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { ArgoUnit, Cluster, Unit, World } from '../../model/world.ts';

export const SECRET_TYPE = 'argocd.argoproj.io/secret-type';

/** A cluster that Argo CD deploys to. The half that the repository does not show is absent. */
export interface Target {
  readonly name: string | undefined;
  readonly server: string | undefined;
}

/** The Applications that the repository declares, which leaves out open input. */
export const applicationsOf = memoize((world: World): readonly ArgoUnit[] =>
  world.units('argo').filter((unit) => !hasDoubt(unit, 'open-input')),
);

export function secretValue(secret: KubeObject, key: string): string | undefined {
  const encoded = secret.at('data', key).string();
  return secret.at('stringData', key).text() ?? (encoded && fromBase64(encoded));
}

const registeredIn = memoize((installation: Cluster): Target[] => [
  ...installation
    .all('', 'Secret')
    .filter((secret) => secret.label(SECRET_TYPE).value === 'cluster')
    .map((secret) => ({ name: secretValue(secret, 'name'), server: secretValue(secret, 'server') })),
  IN_CLUSTER,
]);

/** An Application's destination, with its name matched to its URL where a cluster Secret does so. */
export const targetOf = memoize(({ destination, cluster }: ArgoUnit): Target => {
  const name = isUnknown(destination.name) ? undefined : destination.name;
  const server = isUnknown(destination.server) ? undefined : destination.server?.replace(/\/$/, '');
  const matches = (known: Target) => (server ? known.server === server : name !== undefined && known.name === name);
  return registeredIn(cluster).find(matches) ?? { name, server };
});

/** Where the objects end up. For an Application that its parent puts on another cluster, `in-cluster` is that one. */
function finalTargetOf(unit: ArgoUnit): Target {
  const target = targetOf(unit);
  return target.server === IN_CLUSTER.server && unit.parent?.deployer === 'argo' ? finalTargetOf(unit.parent) : target;
}

/** Equal for Applications of one installation that surely deploy to one cluster. */
export function targetId(unit: ArgoUnit): string | undefined {
  const { name, server } = finalTargetOf(unit);
  return server ?? name;
}

/** False only when two Applications surely deploy to different clusters. */
export function mayShareTarget(unit: ArgoUnit, other: Unit): boolean {
  if (other.deployer !== 'argo') return true;
  const [a, b] = [finalTargetOf(unit), finalTargetOf(other)];
  const key = a.server && b.server ? 'server' : 'name';
  return !a[key] || !b[key] || a[key] === b[key];
}
