import { typeName } from '../../model/field.ts';
import type { Path } from '../../model/origin.ts';
import type { JsonType, Schema } from './schema.ts';

/** A value, where it lies in its object, and its schema. */
export interface LocatedValue {
  readonly path: Path;
  readonly value: unknown;
  readonly schema: Schema;
}

/** For `unknown` and `missing`, `path` leads to the field and `schema` is that of its holder. */
export type SchemaFault = LocatedValue &
  (
    | { readonly is: 'type' | 'enum' | 'missing' }
    /**
     * `isAlwaysDropped` is set below a field that preserves unknown ones, where not even server-side apply refuses it.
     */
    | { readonly is: 'unknown'; readonly isAlwaysDropped: boolean }
    /** The release at hand does not have it yet, or any more. `schema` is the field's own. */
    | { readonly is: 'otherRelease' }
    /** `demand` follows "must": "be at most 63 characters long". */
    | { readonly is: 'limit' | 'format' | 'pattern'; readonly demand: string }
    /** `path` leads to the later of two items that a list cannot tell apart. `schema` is the list's. */
    | { readonly is: 'repeated'; readonly first: Path }
    | { readonly is: 'rule'; readonly message: string }
  );

const TYPE_NAMES: Record<JsonType, string> = {
  object: 'a mapping',
  array: 'a list',
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
};

/** What a value must be or do, as words that follow "must". */
export function demandOf(fault: SchemaFault): string {
  if ('demand' in fault) return fault.demand;
  if (fault.is === 'enum') return `be one of ${choicesOf(fault.schema).join(', ')}`;
  if (fault.schema.format === 'quantity') return 'be a quantity such as 500m or 2Gi';
  return `be ${fault.schema.types.map((type) => TYPE_NAMES[type]).join(' or ')}`;
}

export const choicesOf = ({ keywords }: Schema): string[] =>
  Array.isArray(keywords.enum) ? keywords.enum.filter((choice) => choice !== '').map(String) : [];

const MAX_SHOWN = 40;

/** For messages: `the number 8080`. */
export function describeValue(value: unknown): string {
  if (typeof value === 'object') return typeName(value);
  if (typeof value !== 'string') return `the ${typeof value} ${value}`;
  // Part of a long text could be part of a secret, which is masked only when it is whole.
  return value.length > MAX_SHOWN ? 'a longer text' : `"${value}"`;
}
