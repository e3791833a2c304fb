import type { Field } from '../../model/field.ts';
import { type KubeObject, mayShareNamespace, type Reference } from '../../model/object.ts';
import { mayEqual } from '../../model/unknown.ts';
import type { Cluster } from '../../model/world.ts';
import { secretWrittenBy } from '../needs/references.ts';
import { peersOf } from './lookup.ts';

/** Whether a controller in view writes this ExternalArtifact or Secret. The name `*` stands for any. */
export function isGenerated(cluster: Cluster, { kind, namespace, name }: Reference): boolean {
  if (kind !== 'Secret' && kind !== 'ExternalArtifact') return false;
  const namesIn = kind === 'Secret' ? secretNamesIn : artifactNamesIn;
  // An artifact's name may be a template, such as `{app}`.
  const fits = (made: string | undefined) => name === '*' || mayEqual(made, name) || made?.includes('{');
  return peersOf(cluster).some((peer) => namesIn(peer, namespace).some((made) => fits(made.text())));
}

/**
 * Whether a Kyverno policy may copy this ConfigMap or Secret to other namespaces. Where one policy copies from its
 * namespace and some Kustomization is out of view, there may be more.
 */
export function mayBeCloned(cluster: Cluster, { group, kind, namespace, name }: Reference): boolean {
  const rules = cluster.all('kyverno.io', 'ClusterPolicy').flatMap((policy) => policy.at('spec', 'rules').items());
  return (group ? [] : rules).some((rule) => {
    const [one, list] = [rule.at('generate', 'clone'), rule.at('generate', 'cloneList')];
    if (![one, list].some((clone) => mayEqual(clone.at('namespace').text(), namespace))) return false;
    const kinds = list.at('kinds').items();
    return !cluster.closed || one.at('name').value === name || kinds.some((each) => each.text()?.endsWith(kind));
  });
}

export const secretWritersIn = (cluster: Cluster): KubeObject[] => [
  ...cluster.all('external-secrets.io', 'ExternalSecret'),
  ...cluster.all('bitnami.com', 'SealedSecret'),
  ...cluster.all('cert-manager.io', 'Certificate'),
];

function secretNamesIn(cluster: Cluster, namespace: string | undefined): Field[] {
  const local = secretWritersIn(cluster).filter((writer) => mayShareNamespace(writer.namespace, namespace));
  const everywhere = cluster
    .all('external-secrets.io', 'ClusterExternalSecret')
    .map(
      (writer) =>
        writer.at('spec', 'externalSecretSpec', 'target', 'name').ifPresent() ??
        writer.at('spec', 'externalSecretName').ifPresent() ??
        writer.at('metadata', 'name'),
    );
  return [...local.flatMap((writer) => secretWrittenBy(writer) ?? []), ...everywhere];
}

const artifactNamesIn = (cluster: Cluster, namespace: string | undefined): Field[] =>
  cluster
    .all('source.extensions.fluxcd.io', 'ArtifactGenerator')
    .filter((generator) => mayShareNamespace(generator.namespace, namespace))
    .flatMap((generator) => generator.at('spec', 'artifacts').items())
    .map((artifact) => artifact.at('name'));
