import { isSlip, onlySlipOf } from '../base/spelling.ts';
import type { Field } from '../model/field.ts';
import { type KubeObject, mayShareNamespace, type Reference } from '../model/object.ts';
import type { Labelled } from '../model/origin.ts';
import type { Fix } from '../model/rule.ts';
import type { Cluster } from '../model/world.ts';
import { respelling } from './typos.ts';

/** An object that differs from a reference in one respect only, and so is probably the one that was meant. */
export interface NearMiss {
  readonly object: KubeObject;
  /** `rename` is a prefix, suffix or hash that kustomize added. */
  readonly differs: 'namespace' | 'case' | 'rename' | 'spelling' | 'kind';
}

type GroupKind = Pick<Reference, 'group' | 'kind'>;

const inGroup = (group: string, kinds: string): GroupKind[] => kinds.split(' ').map((kind) => ({ group, kind }));

/** Kinds that people take for each other. */
const FAMILIES: readonly (readonly GroupKind[])[] = [
  inGroup('source.toolkit.fluxcd.io', 'Bucket ExternalArtifact GitRepository HelmChart HelmRepository OCIRepository'),
  inGroup('apps', 'DaemonSet Deployment ReplicaSet StatefulSet'),
  inGroup('', 'ConfigMap Secret'),
  inGroup('rbac.authorization.k8s.io', 'ClusterRole Role'),
  inGroup('external-secrets.io', 'ClusterSecretStore SecretStore'),
  inGroup('cert-manager.io', 'ClusterIssuer Issuer'),
  [...inGroup('kustomize.toolkit.fluxcd.io', 'Kustomization'), ...inGroup('helm.toolkit.fluxcd.io', 'HelmRelease')],
];

const LIKELIEST_FIRST: readonly NearMiss['differs'][] = ['rename', 'case', 'namespace', 'kind', 'spelling'];

export const sameKind = (a: GroupKind, b: GroupKind): boolean => a.kind === b.kind && a.group === b.group;

export const familyOf = (kind: GroupKind): readonly GroupKind[] =>
  FAMILIES.find((family) => family.some((member) => sameKind(member, kind))) ?? [kind];

/** The near misses among `candidates`, the likeliest first. */
export function nearMisses(reference: Reference, candidates: readonly KubeObject[]): NearMiss[] {
  const family = familyOf(reference);
  return candidates
    .filter((object) => family.some((member) => sameKind(member, object)))
    .flatMap((object) => {
      const differs = difference(reference, object);
      return differs ? [{ object, differs }] : [];
    })
    .sort((a, b) => LIKELIEST_FIRST.indexOf(a.differs) - LIKELIEST_FIRST.indexOf(b.differs));
}

export const nearMissesIn = (clusters: readonly Cluster[], reference: Reference): NearMiss[] =>
  nearMisses(
    reference,
    clusters.flatMap((cluster) => familyOf(reference).flatMap(({ group, kind }) => cluster.all(group, kind))),
  );

function difference(reference: Reference, object: KubeObject): NearMiss['differs'] | undefined {
  const sameName = reference.name === object.name;
  const sameNamespace = mayShareNamespace(reference.namespace, object.namespace);
  if (!sameKind(reference, object)) return sameName && sameNamespace ? 'kind' : undefined;
  if (!sameNamespace) return sameName ? 'namespace' : undefined;
  if (sameName) return undefined;
  if (reference.name.toLowerCase() === object.name.toLowerCase()) return 'case';
  if (object.provenance.renames?.some(({ from }) => from === reference.name)) return 'rename';
  return isSlip(reference.name, object.name) ? 'spelling' : undefined;
}

/** The key of a written reference that a near miss shows to be wrong, and what it should hold. */
export function correctionFor({ object, differs }: NearMiss): { key: 'namespace' | 'kind' | 'name'; value: string } {
  if (differs === 'namespace') return { key: differs, value: object.namespace ?? '' };
  return differs === 'kind' ? { key: differs, value: object.kind } : { key: 'name', value: object.name };
}

/** Corrects a misspelt name, if nothing else could have been meant. */
export function nameFix(name: Field, misses: readonly NearMiss[]): Fix | undefined {
  if (!misses.every(({ differs }) => differs === 'case' || differs === 'spelling')) return undefined;
  const names = misses.map(({ object }) => object.name);
  return respelling(name, name.text(), onlySlipOf(name.text() ?? '', names));
}

/** The object that was probably meant, as a related location. */
export const meantBy = ({ object }: NearMiss): Labelled<Field> => ({
  at: object.at('metadata', 'name'),
  label: `${object.title}, which it probably means`,
});
