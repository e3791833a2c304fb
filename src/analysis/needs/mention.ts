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
  /** Its holder does without it: it is `optional`, or only pulls images. */
  readonly optional: boolean;
  /** It is named by a volume that no container mounts. */
  readonly unmounted?: boolean;
}

type Traits = Pick<Mention, 'relation' | 'kind'> & Partial<Mention>;

/** Nothing if `entry` holds no name under `key`. */
export function mention(entry: Field, key: string, traits: Traits): Mention[] {
  const at = entry.at(key);
  const name = at.text();
  return name
    ? [{ group: '', name, at, entry, keys: [], optional: entry.at('optional').value === true, ...traits }]
    : [];
}

/** What lies at a path, where `*` stands for each item of a list. */
export function fieldsAt(field: Field, ...path: string[]): Field[] {
  const [key, ...rest] = path;
  if (!field.present) return [];
  if (key === undefined) return [field];
  return key === '*' ? field.items().flatMap((item) => fieldsAt(item, ...rest)) : fieldsAt(field.at(key), ...rest);
}
