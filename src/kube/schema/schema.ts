import { isMapping, type Mapping } from '../../model/field.ts';
import { keysInPointer } from '../../model/field-path.ts';
import type { Path } from '../../model/origin.ts';

export type JsonType = 'object' | 'array' | 'string' | 'integer' | 'number' | 'boolean';

/** The first release that has something, and the first that no longer does. */
export interface Lifetime {
  readonly since?: string | undefined;
  readonly removed?: string | undefined;
}

/** One of `x-kubernetes-validations`. */
export interface Validation extends Lifetime {
  readonly rule: string;
  readonly message?: string | undefined;
}

/** How the parts of one schema are read. */
export interface Dialect {
  /** In JSON Schema an object takes any field unless it says otherwise. In Kubernetes it is the reverse. */
  readonly isJsonSchema?: boolean;
  resolve?(reference: string): unknown;
}

/** A reference to another file is not followed, so any value passes there. */
export const jsonSchemaDialect = (root: unknown): Dialect => ({
  isJsonSchema: true,
  resolve: (reference) =>
    reference.startsWith('#') ? keysInPointer(reference).reduce((node, key) => mappingIn(node)[key], root) : undefined,
});

/** References let a schema combine itself with itself, without end. */
const MAX_BRANCH_DEPTH = 4;
const JSON_TYPES: readonly unknown[] = ['object', 'array', 'string', 'integer', 'number', 'boolean'];
const CONSTRAINT = /^(?:enum|format|pattern|m(?:in|ax)\w+|multipleOf|(?:all|any|one)Of|not|x-kubernetes-validations)$/;
const NOTHING: Mapping = {};

const listIn = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);
const stringsIn = (value: unknown): string[] => listIn(value).filter((item) => typeof item === 'string');
const stringIn = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
const mappingIn = (value: unknown): Mapping => (isMapping(value) ? value : NOTHING);

/**
 * One node of an OpenAPI schema. It may come from a user's file, so a keyword of the wrong type counts as absent.
 * Children are read when they are first asked for: most of a CRD never is.
 */
export class Schema implements Lifetime {
  /** Empty if it takes any. */
  readonly types: readonly JsonType[];
  readonly format: string | undefined;
  readonly required: readonly string[];
  /** The fields that tell the items of a list apart. */
  readonly listKeys: readonly string[];
  readonly preservesUnknown: boolean;
  /** It takes no field but its `properties`. */
  readonly isClosed: boolean;
  /** It asks more of a value than a type, fields and items. Most schemas do not, and are passed quickly. */
  readonly isConstrained: boolean;
  readonly isResource: boolean;
  readonly validations: readonly Validation[];
  readonly since: string | undefined;
  readonly removed: string | undefined;
  readonly keywords: Mapping;
  readonly #properties: Mapping;
  readonly #dialect: Dialect;
  readonly #branchDepth: number;
  readonly #children = new Map<unknown, Schema>();
  readonly #named = new Map<string, Schema | undefined>();

  constructor(written: unknown, dialect: Dialect = {}, branchDepth = 0) {
    const { $ref, since, removed } = mappingIn(written);
    const keywords = mappingIn(typeof $ref === 'string' ? dialect.resolve?.($ref) : written);
    this.keywords = keywords;
    this.#dialect = dialect;
    this.#branchDepth = branchDepth;
    this.#properties = mappingIn(keywords.properties);
    this.since = stringIn(since);
    this.removed = stringIn(removed);
    this.format = stringIn(keywords.format);
    this.types = typesIn(keywords);
    this.required = stringsIn(keywords.required);
    this.listKeys = stringsIn(keywords['x-kubernetes-list-map-keys']);
    this.preservesUnknown = keywords['x-kubernetes-preserve-unknown-fields'] === true;
    const namesAll = dialect.isJsonSchema
      ? keywords.additionalProperties === false && !keywords.patternProperties
      : this.names.length > 0 && !keywords.additionalProperties;
    this.isClosed = namesAll && !this.preservesUnknown;
    this.isConstrained = Object.keys(keywords).some((keyword) => CONSTRAINT.test(keyword));
    this.isResource = keywords['x-kubernetes-embedded-resource'] === true;
    this.validations = listIn(keywords['x-kubernetes-validations']).filter(isValidation);
  }

  get isEmpty(): boolean {
    return !Object.keys(this.keywords).length;
  }

  /** The values that the server gives to fields that are left out. */
  get defaults(): Mapping {
    const entries = this.names.map((name) => [name, this.property(name)?.keywords.default]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  /** The names of its `properties`. */
  get names(): string[] {
    return Object.keys(this.#properties);
  }

  property(name: string): Schema | undefined {
    const known = this.#named.get(name);
    if (known || !Object.hasOwn(this.#properties, name)) return known;
    return this.#named.set(name, this.#child(this.#properties[name])).get(name);
  }

  get items(): Schema | undefined {
    return this.#child(this.keywords.items);
  }

  /** For the values of a map, whose keys are the user's choice. */
  get values(): Schema | undefined {
    return this.keywords.patternProperties ? undefined : this.#child(this.keywords.additionalProperties);
  }

  /** The schemas under a keyword that combines some. */
  branches(keyword: 'allOf' | 'anyOf' | 'oneOf' | 'not'): Schema[] {
    if (this.#branchDepth >= MAX_BRANCH_DEPTH) return [];
    return [this.keywords[keyword]].flat().flatMap((branch) => this.#child(branch, this.#branchDepth + 1) ?? []);
  }

  at(...path: Path): Schema | undefined {
    return path.reduce<Schema | undefined>(
      (schema, key) => (typeof key === 'number' ? schema?.items : (schema?.property(key) ?? schema?.values)),
      this,
    );
  }

  #child(written: unknown, branchDepth = 0): Schema | undefined {
    if (!isMapping(written)) return undefined;
    const known = this.#children.get(written);
    return known ?? this.#children.set(written, new Schema(written, this.#dialect, branchDepth)).get(written);
  }
}

function typesIn(keywords: Mapping): JsonType[] {
  if (keywords.format === 'quantity') return ['string', 'number'];
  if (keywords['x-kubernetes-int-or-string'] || keywords.format === 'int-or-string') return ['integer', 'string'];
  return [keywords.type].flat().filter((type): type is JsonType => JSON_TYPES.includes(type));
}

const isValidation = (entry: unknown): entry is Validation => isMapping(entry) && typeof entry.rule === 'string';
