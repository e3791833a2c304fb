import { type Field, isMapping, type Mapping } from '../model/field.ts';
import { type GroupKind, type KubeObject, kindId } from '../model/object.ts';
import type { Cluster } from '../model/world.ts';
import type { Scope } from './kinds.ts';

export const CRD: GroupKind = { group: 'apiextensions.k8s.io', kind: 'CustomResourceDefinition' };

export const isCrd = (object: KubeObject): boolean => object.is(CRD.group, CRD.kind);

export const crdsIn = (cluster: Pick<Cluster, 'all'>): readonly KubeObject[] => cluster.all(CRD.group, CRD.kind);

export const kindDefinedBy = (crd: KubeObject): GroupKind => ({
  group: crd.at('spec', 'group').text() ?? '',
  kind: crd.at('spec', 'names', 'kind').text() ?? '',
});

export const servedVersionsOf = (crd: KubeObject): Field[] =>
  crd
    .at('spec', 'versions')
    .items()
    .filter((version) => version.at('served').value);

export function schemaServedBy(crd: KubeObject, version: string): Mapping | undefined {
  const entry = servedVersionsOf(crd).find((each) => each.at('name').value === version);
  const written = entry?.at('schema', 'openAPIV3Schema').value;
  return isMapping(written) ? written : undefined;
}

/** The scope of each kind that `crds` define, by `kindId`. */
export const scopesDefinedBy = (crds: readonly KubeObject[]): ReadonlyMap<string, Scope> =>
  new Map(
    crds.flatMap((crd) => {
      const scope = scopeDefinedBy(crd);
      return scope ? [[kindId(kindDefinedBy(crd)), scope] as const] : [];
    }),
  );

function scopeDefinedBy(crd: KubeObject): Scope | undefined {
  const scope = crd.at('spec', 'scope').value;
  return scope === 'Cluster' ? 'cluster' : scope === 'Namespaced' ? 'namespaced' : undefined;
}
