/** The names by which RBAC rules know resources. */

import { splitApiVersion } from '../model/object.ts';
import { fluxKinds } from './kinds.ts';
import { resourcesOf } from './schema/resources.ts';
import { SERVED_TABLE } from './served-table.ts';

export interface Resource {
  readonly group: string;
  readonly plural: string;
  /** Its kind and singular, in lower case. */
  readonly aliases: readonly string[];
}

const resourceFor = (group: string, kind: string): Resource => {
  const singular = kind.toLowerCase();
  const plural = singular === 'endpoints' ? singular : `${singular.replace(/y$/, 'ie').replace(/s$/, 'se')}s`;
  return { group, plural, aliases: [plural === singular ? 'endpoint' : singular] };
};

/** No object has these names, but the API server asks its authorizer about them. */
const AUTHORIZED_ONLY: Readonly<Record<string, string>> = {
  '': 'users groups',
  'authentication.k8s.io': 'userextras uids',
  'certificates.k8s.io': 'signers',
};

const KUBELET_PATHS = 'checkpoint configz healthz log metrics pods spec stats'.split(' ');

/** Every built-in resource in each group that it has ever had, and those of Flux. */
export const knownResources = (): Resource[] => [
  ...SERVED_TABLE.flatMap(([apiVersion, kinds]) =>
    kinds.split(' ').map((kind) => resourceFor(splitApiVersion(apiVersion).group, kind)),
  ),
  ...Object.entries(AUTHORIZED_ONLY).flatMap(([group, plurals]) =>
    plurals.split(' ').map((plural) => ({ group, plural, aliases: [] })),
  ),
  ...fluxKinds.map(({ group, kind }) => resourceFor(group, kind)),
];

/** Of a built-in resource: `log` for `pods`. */
export function subresourcesOf(group: string, plural: string): string[] {
  const served = [...(resourcesOf(group) ?? [])].filter((name) => name.startsWith(`${plural}/`));
  const names = served.map((name) => name.slice(plural.length + 1));
  return names.length ? [...names, 'finalizers', ...(plural === 'nodes' ? KUBELET_PATHS : [])] : [];
}

/** What kubectl takes in place of a plural, and RBAC does not. */
export const SHORT_NAMES = new Map(
  Object.entries({
    cm: 'configmaps',
    crd: 'customresourcedefinitions',
    deploy: 'deployments',
    hpa: 'horizontalpodautoscalers',
    ns: 'namespaces',
    pdb: 'poddisruptionbudgets',
    pv: 'persistentvolumes',
    pvc: 'persistentvolumeclaims',
    sa: 'serviceaccounts',
    sts: 'statefulsets',
    svc: 'services',
  }),
);
