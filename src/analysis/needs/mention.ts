import type { Field } from '../../model/field.ts';
import type { Reference } from '../../model/object.ts';

/** What the named object is to the one that names it. */
export type Relation =
  | 'account'
  | 'environment'
  | 'volume'
  | 'pull'
  | 'certificate'
  | 'backend'
  | 'parent'
  | 'scale'
  | 'role'
  | 'subject'
  | 'store'
  | 'issuer'
  | 'values';

/** One place where an object names another. It has a `namespace` only if one is written. */
export interface Mention extends Reference {
  readonly relation: Relation;
  /** The field that holds the name. */
  readonly at: Field;
  /** The mapping that holds `at`, and perhaps a kind, a namespace or a port. */
  readonly entry: Field;
  /** The keys that it asks of a ConfigMap or Secret. */
  readonly keys: readonly Field[];
  /** The referrer works without it: it is `optional`, or only pulls images. */
  readonly optional: boolean;
  /** It is named by a volume that no container mounts. */
  readonly unmounted: boolean;
}

type Traits = Pick<Mention, 'relation' | 'kind'> & Partial<Mention>;

/** Nothing if `entry` holds no name under `key`. */
export function mention(entry: Field, key: string, traits: Traits): Mention[] {
  const at = entry.at(key);
  const name = at.text();
  if (!name) return [];
  const { relation, group = '', kind, namespace, keys = [], unmounted = false } = traits;
  const optional = traits.optional ?? entry.at('optional').value === true;
  return [{ relation, group, kind, namespace, name, at, entry, keys, optional, unmounted }];
}

/** What lies at a path, where `*` stands for each item of a list. */
export function fieldsAt(start: Field, ...path: string[]): Field[] {
  const found: Field[] = [];
  const descend = (field: Field, depth: number): void => {
    if (!field.present) return;
    const key = path[depth];
    if (key === undefined) found.push(field);
    else if (key === '*') for (const item of field.items()) descend(item, depth + 1);
    else descend(field.at(key), depth + 1);
  };
  descend(start, 0);
  return found;
}

/** A cluster has a few Gateways, secret stores and issuers, and many objects name each. */
export const isShared = ({ relation }: Mention): boolean => ['parent', 'store', 'issuer'].includes(relation);

/** People often make Secrets, ConfigMaps, claims and a pod's account with `kubectl`, or leave them to a program. */
export const isOftenMadeByHand = ({ relation }: Mention): boolean =>
  ['account', 'environment', 'volume', 'certificate', 'values'].includes(relation);
