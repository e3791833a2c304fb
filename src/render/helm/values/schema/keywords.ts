/** What the metaschemas ask of each keyword. Compiling the metaschemas themselves would take longer than most renders. */
import { isMapping } from '../../../../model/field.ts';

export type Draft = 4 | 6 | 7 | 2019 | 2020;

/** Where the subschemas of a keyword are: its value, the items of its list, or the entries of its mapping. */
type Holds = 'one' | 'list' | 'mapping';

export interface Keyword {
  readonly accepts: (value: unknown) => boolean;
  readonly holds?: (value: unknown) => Holds | undefined;
  /** It has no say in whether values are valid. */
  readonly isNote?: boolean;
}

const TYPES: unknown[] = ['array', 'boolean', 'integer', 'null', 'number', 'object', 'string'];

const isString = (value: unknown) => typeof value === 'string';
const isBoolean = (value: unknown) => typeof value === 'boolean';
const isNumber = (value: unknown) => typeof value === 'number';
const isFilled = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > 0;
const isSet = (value: unknown): value is unknown[] =>
  Array.isArray(value) && new Set(value.map((item) => JSON.stringify(item))).size === value.length;
const isNames = (value: unknown) => isSet(value) && value.every(isString);

const ANY: Keyword = { accepts: () => true };
const NUMBER: Keyword = { accepts: isNumber };
const COUNT: Keyword = { accepts: (value) => Number.isInteger(value) && Number(value) >= 0 };
const STRING: Keyword = { accepts: isString };
const BOOLEAN: Keyword = { accepts: isBoolean };
const SCHEMA: Keyword = { ...ANY, holds: () => 'one' };
const SCHEMA_OR_BOOLEAN: Keyword = { ...ANY, holds: (value) => (isBoolean(value) ? undefined : 'one') };
const LIST: Keyword = { accepts: isFilled, holds: () => 'list' };
const MAPPING: Keyword = { accepts: isMapping, holds: () => 'mapping' };
const note = (keyword: Keyword): Keyword => ({ ...keyword, isNote: true });
const each = (names: string, keyword: Keyword) => Object.fromEntries(names.split(' ').map((name) => [name, keyword]));

const DRAFT_4 = {
  ...each('id $schema title description', note(STRING)),
  ...each('$ref pattern format', STRING),
  ...each('minimum maximum', NUMBER),
  ...each('exclusiveMinimum exclusiveMaximum uniqueItems', BOOLEAN),
  ...each('minLength maxLength minItems maxItems minProperties maxProperties', COUNT),
  ...each('additionalItems additionalProperties', SCHEMA_OR_BOOLEAN),
  ...each('allOf anyOf oneOf', LIST),
  ...each('properties patternProperties dependencies', MAPPING),
  definitions: note(MAPPING),
  not: SCHEMA,
  items: {
    accepts: (value) => !Array.isArray(value) || isFilled(value),
    holds: (value) => (Array.isArray(value) ? 'list' : 'one'),
  },
  multipleOf: { accepts: (value) => isNumber(value) && value > 0 },
  required: { accepts: (value) => isFilled(value) && isNames(value) },
  enum: { accepts: (value) => isFilled(value) && isSet(value) },
  type: {
    accepts: (value) =>
      TYPES.includes(value) || (isFilled(value) && isSet(value) && value.every((type) => TYPES.includes(type))),
  },
} satisfies Record<string, Keyword>;

const DRAFT_6 = {
  ...DRAFT_4,
  ...each('exclusiveMinimum exclusiveMaximum', NUMBER),
  ...each('contains propertyNames', SCHEMA),
  id: undefined,
  $id: note(STRING),
  const: ANY,
  required: { accepts: isNames },
};

const DRAFT_7 = {
  ...DRAFT_6,
  ...each('$comment contentMediaType contentEncoding', note(STRING)),
  ...each('readOnly writeOnly', note(BOOLEAN)),
  ...each('if then else', SCHEMA),
  examples: note({ accepts: Array.isArray }),
};

const DRAFT_2019 = {
  ...DRAFT_7,
  ...each('minContains maxContains', COUNT),
  ...each('unevaluatedItems unevaluatedProperties', SCHEMA),
  ...each('$anchor format', note(STRING)),
  $id: note({ accepts: (value: unknown) => isString(value) && !/#./.test(value) }),
  $defs: note(MAPPING),
  $recursiveRef: STRING,
  deprecated: note(BOOLEAN),
  enum: { accepts: Array.isArray },
  dependentSchemas: MAPPING,
  dependentRequired: { accepts: (value: unknown) => isMapping(value) && Object.values(value).every(isNames) },
};

const DRAFT_2020 = { ...DRAFT_2019, additionalItems: undefined, items: SCHEMA, prefixItems: LIST, $dynamicRef: STRING };

const tableOf = (keywords: Record<string, Keyword | undefined>) => new Map(Object.entries(keywords));

export const KEYWORDS: Record<Draft, ReadonlyMap<string, Keyword | undefined>> = {
  4: tableOf(DRAFT_4),
  6: tableOf(DRAFT_6),
  7: tableOf(DRAFT_7),
  2019: tableOf(DRAFT_2019),
  2020: tableOf(DRAFT_2020),
};

/** `undefined` for a metaschema that Helm would download. */
export function draftAt(url: string): Draft | undefined {
  const match = /^(?:https?:\/\/)?json-schema\.org\/(?:draft-0([467])\/|draft\/(?:(2019)-09|2020-12)\/)?schema#?$/.exec(
    url,
  );
  return match ? (Number(match[1] ?? match[2] ?? 2020) as Draft) : undefined;
}
