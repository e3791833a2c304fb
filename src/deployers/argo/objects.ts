import { isCrd, scopesDefinedBy } from '../../kube/crds.ts';
import { knownScope } from '../../kube/kinds.ts';
import type { Field } from '../../model/field.ts';
import { type KubeObject, referenceId } from '../../model/object.ts';
import type { ArgoSource, Overridden } from '../../model/units/argo.ts';
import type { Cluster } from '../../model/world.ts';
import { removeIn } from '../../model/write.ts';
import { fieldKey, identityKey } from '../../snapshot/keys.ts';
import type { DeployContext } from '../deployer.ts';
import { ownerKey, scopesKey } from '../final-objects.ts';

const NAMESPACE = ['metadata', 'namespace'];

/**
 * What an Application syncs: its sources' objects in their namespaces. Of two with one identity the last wins, as in
 * Argo CD's `DeduplicateTargetObjects`.
 */
export function targetObjects(
  { memory }: DeployContext,
  application: KubeObject,
  sources: readonly ArgoSource[],
  cluster: Cluster,
) {
  const namespace = application.at('spec', 'destination', 'namespace');
  const built = sources.flatMap(({ objects }) => [identityKey(objects), scopesKey(cluster, objects)]);
  const key = `argo objects ${[ownerKey(cluster, application), fieldKey(namespace), ...built].join('\0')}`;
  return memory.get(key, () => deduplicated(sources, namespace, cluster));
}

function deduplicated(sources: readonly ArgoSource[], namespace: Field, cluster: Cluster) {
  const isClusterScoped = clusterScoped(sources, cluster);
  const latest = new Map<string | KubeObject, { object: KubeObject; source: ArgoSource }>();
  const overridden: Overridden[] = [];
  for (const source of sources) {
    for (const written of source.objects) {
      const object = placed(written, namespace, isClusterScoped(written));
      const identity = object.name ? referenceId(object) : object;
      const earlier = latest.get(identity);
      if (earlier) {
        overridden.push({ object: earlier.object, by: object, sameSource: earlier.source === source });
        latest.delete(identity);
      }
      latest.set(identity, { object, source });
    }
  }
  return { objects: [...latest.values()].map(({ object }) => object), overridden };
}

function placed(object: KubeObject, namespace: Field, isClusterScoped: boolean): KubeObject {
  if (isClusterScoped) return object.namespace ? object.replaced(removeIn(object, NAMESPACE)) : object;
  return object.namespace || !namespace.string() ? object : object.with(NAMESPACE, namespace);
}

/** A kind whose scope is unknown counts as namespaced, as it does for Argo CD. */
function clusterScoped(sources: readonly ArgoSource[], cluster: Cluster): (object: KubeObject) => boolean {
  const defined = scopesDefinedBy(sources.flatMap(({ objects }) => objects.filter(isCrd)));
  return ({ group, kind }) =>
    (knownScope(group, kind) ?? defined.get(`${group}/${kind}`) ?? cluster.scopeOf(group, kind)) === 'cluster';
}
