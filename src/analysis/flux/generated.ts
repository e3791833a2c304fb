import type { Field } from '../../model/field.ts';
import { mayShareNamespace, type Reference } from '../../model/object.ts';
import { mayEqual } from '../../model/unknown.ts';
import type { Cluster } from '../../model/world.ts';
import { suppliesOf } from '../needs/supplies.ts';
import { peersOf } from './lookup.ts';

/** Whether a controller in view writes this Secret, ConfigMap or ExternalArtifact. The name `*` stands for any artifact. */
export function isGenerated(cluster: Cluster, reference: Reference): boolean {
  const { kind, namespace, name } = reference;
  if (kind === 'Secret' || kind === 'ConfigMap')
    return suppliesOf(cluster.world, reference, (other) => peersOf(cluster).includes(other)).some(
      ({ writer }) => writer,
    );
  if (kind !== 'ExternalArtifact') return false;
  // An artifact's name may be a template, such as `{app}`.
  const fits = (made: string | undefined) => name === '*' || mayEqual(made, name) || made?.includes('{');
  return peersOf(cluster).some((peer) => artifactNamesIn(peer, namespace).some((made) => fits(made.text())));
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

const artifactNamesIn = (cluster: Cluster, namespace: string | undefined): Field[] =>
  cluster
    .all('source.extensions.fluxcd.io', 'ArtifactGenerator')
    .filter((generator) => mayShareNamespace(generator.namespace, namespace))
    .flatMap((generator) => generator.at('spec', 'artifacts').items())
    .map((artifact) => artifact.at('name'));
