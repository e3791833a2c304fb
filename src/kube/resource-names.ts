/** The names by which RBAC rules know resources. */

import { uniqueBy } from '../base/collections.ts';
import { splitApiVersion } from '../model/object.ts';
import { fluxKinds } from './kinds.ts';
import { resourcesOf } from './schema/bundled.ts';
import { SERVED_TABLE } from './served-table.ts';

export interface Resource {
  readonly group: string;
  readonly plural: string;
  /** Its kind and singular, in lower case. */
  readonly aliases: readonly string[];
}

/** The usual plural of a kind. A word that ends in a single `s`, as Endpoints does, is one already. */
export const pluralOf = (kind: string): string =>
  kind
    .toLowerCase()
    .replace(/(?<![aeiou])y$/, 'ies')
    .replace(/(ss|status)$/, '$1es')
    .replace(/(?<!s)$/, 's');

const resourceFor = (group: string, kind: string): Resource => {
  const singular = kind.toLowerCase();
  const plural = pluralOf(singular);
  return { group, plural, aliases: [plural === singular ? singular.slice(0, -1) : singular] };
};

/** No object has these names, but the API server asks its authorizer about them. */
const AUTHORIZED_ONLY: Readonly<Record<string, string>> = {
  '': 'users groups',
  'authentication.k8s.io': 'userextras uids',
  'certificates.k8s.io': 'signers',
};

export const REVIEW_GROUPS: readonly string[] = ['authentication.k8s.io', 'authorization.k8s.io'];

const KUBELET_PATHS = 'checkpoint configz healthz log metrics pods spec stats'.split(' ');

/**
 * The resources that any release serves in a group. That includes reviews such as TokenReview, which are never stored
 * and so are missing from the table of kinds.
 */
const servedIn = (group: string): Resource[] =>
  resourcesOf(group)
    .filter((name) => !name.includes('/'))
    .map((plural) => ({ group, plural, aliases: [plural.slice(0, -1)] }));

/** Every built-in resource in each group that it has ever had, and those of Flux. */
export function knownResources(): Resource[] {
  const stored = SERVED_TABLE.flatMap(([apiVersion, kinds]) =>
    kinds.split(' ').map((kind) => resourceFor(splitApiVersion(apiVersion).group, kind)),
  );
  const authorized = Object.entries(AUTHORIZED_ONLY).flatMap(([group, plurals]) =>
    plurals.split(' ').map((plural) => ({ group, plural, aliases: [] })),
  );
  const groups = new Set([...stored.map(({ group }) => group), ...REVIEW_GROUPS]);
  const all = [
    ...stored,
    ...[...groups].flatMap(servedIn),
    ...authorized,
    ...fluxKinds.map(({ group, kind }) => resourceFor(group, kind)),
  ];
  return uniqueBy(all, ({ group, plural }) => `${group}/${plural}`);
}

/** The subresources of a built-in resource, such as `log` for `pods`. */
export function subresourcesOf(group: string, plural: string): string[] {
  const served = resourcesOf(group).filter((name) => name.startsWith(`${plural}/`));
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
