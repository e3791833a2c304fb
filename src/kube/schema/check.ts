/** Walks a value beside its schema. It reads plain values and makes no `Field`, since it visits every node of a run. */
import { isMapping, type Mapping } from '../../model/field.ts';
import type { Key } from '../../model/origin.ts';
import { isUnknown } from '../../model/unknown.ts';
import { existsIn, OBJECT_META } from './bundled.ts';
import type { LocatedValue, SchemaFault } from './faults.ts';
import { formatDemand, limitDemand } from './limits.ts';
import type { JsonType, Schema } from './schema.ts';

export interface CheckOptions {
  /** The server decodes built-in kinds into Go types, where an empty string is the same as none. */
  readonly isBuiltIn?: boolean | undefined;
  /** The release of a bundled schema, if it is known. */
  readonly release?: string | undefined;
}

export interface Checked {
  readonly faults: SchemaFault[];
  /** Values with a pattern or CEL rules. Their engines are heavy, so the caller runs them. */
  readonly pending: LocatedValue[];
}

/**
 * Checks a whole object. Its metadata is checked against `ObjectMeta`, since a kind's schema hardly describes it, and
 * its status is skipped, since that is not applied.
 */
export function checkObject(object: Mapping, schema: Schema, options: CheckOptions = {}): Checked {
  const walk = new Walk(options);
  walk.visit(object, schema, true);
  return walk;
}

export function checkValue(value: unknown, schema: Schema, options: CheckOptions = {}): Checked {
  const walk = new Walk(options);
  walk.visit(value, schema);
  return walk;
}

export const RESOURCE_FIELDS = new Set(['apiVersion', 'kind', 'metadata', 'status']);

class Walk implements Checked {
  readonly faults: SchemaFault[] = [];
  readonly pending: LocatedValue[] = [];
  readonly #path: Key[] = [];
  readonly #options: CheckOptions;
  #belowPreserved = false;
  #metUnknown = false;

  constructor(options: CheckOptions) {
    this.#options = options;
  }

  visit(value: unknown, schema: Schema, isResource = false): void {
    if (value === null || value === undefined) return;
    const type = Array.isArray(value) ? 'array' : Number.isInteger(value) ? 'integer' : (typeof value as JsonType);
    const { types, isConstrained } = schema;
    const fits = !types.length || types.includes(type) || (type === 'integer' && types.includes('number'));
    if ((!fits || isConstrained) && isUnknown(value)) {
      this.#metUnknown = true;
    } else if (!fits) {
      this.faults.push({ is: 'type', ...this.#locate(value, schema) });
    } else {
      if (isConstrained) this.#checkKeywords(value, schema);
      if (type === 'array') this.#visitList(value as unknown[], schema);
      else if (type === 'object') this.#visitMapping(value as Mapping, schema, isResource || schema.isResource);
    }
  }

  #locate(value: unknown, schema: Schema, ...below: Key[]): LocatedValue {
    return { path: [...this.#path, ...below], value, schema };
  }

  #descend(key: Key, value: unknown, schema: Schema): void {
    this.#path.push(key);
    this.visit(value, schema);
    this.#path.pop();
  }

  #checkKeywords(value: unknown, schema: Schema): void {
    const { enum: choices, pattern, allOf, anyOf, oneOf, not } = schema.keywords;
    const isUnset = value === '' && this.#options.isBuiltIn;
    if (Array.isArray(choices) && typeof value !== 'object' && !choices.includes(value) && !isUnset) {
      this.faults.push({ is: 'enum', ...this.#locate(value, schema) });
      return;
    }
    const format = formatDemand(value, schema);
    const demand = format ?? limitDemand(value, schema);
    if (demand) this.faults.push({ is: format ? 'format' : 'limit', demand, ...this.#locate(value, schema) });
    else if (schema.validations.length || (pattern && typeof value === 'string'))
      this.pending.push(this.#locate(value, schema));
    if (allOf || anyOf || oneOf || not) this.#checkBranches(value, schema);
  }

  #visitList(list: readonly unknown[], schema: Schema): void {
    const { items } = schema;
    if (!items) return;
    for (let index = 0; index < list.length; index++) this.#descend(index, list[index], items);
    if (list.length < 2 || !(schema.listKeys.length || schema.keywords['x-kubernetes-list-type'] === 'set')) return;
    const identities = new Map<string | undefined, number>();
    for (const [index, item] of list.entries()) {
      const identity = identityOf(item, schema);
      const first = identities.get(identity);
      if (first === undefined) identities.set(identity, index);
      else if (identity)
        this.faults.push({ is: 'repeated', first: [...this.#path, first], ...this.#locate(item, schema, index) });
    }
  }

  #visitMapping(mapping: Mapping, schema: Schema, isResource: boolean): void {
    const outer = this.#belowPreserved;
    this.#belowPreserved ||= schema.preservesUnknown;
    for (const key in mapping) {
      if (!isResource || !RESOURCE_FIELDS.has(key)) this.#visitField(key, mapping[key], schema);
      else if (key === 'metadata') this.#descend(key, mapping[key], OBJECT_META);
    }
    this.#belowPreserved = outer;
    if (schema.required.length) this.#checkRequired(mapping, schema, isResource);
  }

  #checkRequired(mapping: Mapping, schema: Schema, isResource: boolean): void {
    for (const key of schema.required) {
      const value = Object.hasOwn(mapping, key) ? mapping[key] : undefined;
      if (value !== undefined && value !== null) continue;
      const { default: fallback, nullable } = schema.property(key)?.keywords ?? {};
      if ((value === null && nullable === true) || fallback !== undefined) continue;
      if (!(isResource && RESOURCE_FIELDS.has(key)) && !Object.keys(mapping).some(isUnknown))
        this.faults.push({ is: 'missing', ...this.#locate(value, schema, key) });
    }
  }

  #visitField(key: string, value: unknown, holder: Schema): void {
    if (value === null) return;
    const { release } = this.#options;
    const schema = holder.property(key) ?? holder.values;
    if (schema && release && !existsIn(release, schema))
      this.faults.push({ is: 'otherRelease', ...this.#locate(value, schema, key) });
    else if (schema) this.#descend(key, value, schema);
    else if (holder.isClosed && !isUnknown(key))
      this.faults.push({ is: 'unknown', isAlwaysDropped: this.#belowPreserved, ...this.#locate(value, holder, key) });
  }

  /**
   * Checks `allOf`, `anyOf`, `oneOf` and `not`. A branch names only some of the fields, so those that it does not know
   * are no fault.
   */
  #checkBranches(value: unknown, schema: Schema): void {
    const defaulted = isMapping(value) ? { ...schema.defaults, ...value } : value;
    const outcomesOf = (keyword: Parameters<Schema['branches']>[0]) =>
      schema.branches(keyword).map((branch) => {
        const walk = new Walk(this.#options);
        walk.#path.push(...this.#path);
        walk.visit(defaulted, branch);
        const faults = walk.faults.filter(({ is }) => is !== 'unknown');
        const isSure = !faults.length && !walk.pending.length && !walk.#metUnknown && isPlain(branch);
        return { branch, faults, isSure };
      });
    this.faults.push(...outcomesOf('allOf').flatMap(({ faults }) => faults));
    const refuse = (demand: string) => this.faults.push({ is: 'limit', demand, ...this.#locate(value, schema) });
    for (const keyword of ['anyOf', 'oneOf'] as const) {
      const outcomes = outcomesOf(keyword);
      const fitsNone = outcomes.length > 0 && outcomes.every(({ faults }) => faults.length);
      const fitsSeveral = keyword === 'oneOf' && outcomes.filter(({ isSure }) => isSure).length > 1;
      if (fitsNone || fitsSeveral) refuse(choiceDemand(keyword, schema.branches(keyword)));
    }
    if (outcomesOf('not').some(({ isSure }) => isSure)) refuse('not have the form that its schema rules out');
  }
}

const PLAIN_KEYWORDS = new Set(['type', 'required', 'enum', 'properties']);

/**
 * Whether a schema uses only keywords that are fully checked here, so that a value without faults certainly fits it.
 */
const isPlain = (schema: Schema | undefined): boolean =>
  schema !== undefined &&
  !schema.isEmpty &&
  Object.keys(schema.keywords).every((keyword) => PLAIN_KEYWORDS.has(keyword)) &&
  schema.names.every((name) => schema.property(name)?.isEmpty || isPlain(schema.property(name)));

function choiceDemand(keyword: 'anyOf' | 'oneOf', branches: readonly Schema[]): string {
  const amount = keyword === 'oneOf' ? 'exactly one' : 'one';
  if (branches.every(({ required }) => required.length))
    return `have ${amount} of ${[...new Set(branches.map(({ required }) => required.join(' with ')))].join(', ')}`;
  return `have ${amount} of the forms that its schema allows`;
}

/** What tells an item from the others of its list. `undefined` if that is not known. */
function identityOf(item: unknown, { listKeys, items }: Schema): string | undefined {
  const parts = isMapping(item) ? listKeys.map((key) => item[key] ?? items?.property(key)?.keywords.default) : [item];
  const isKnown = parts.length > 0 && parts.every((part) => part !== undefined && part !== null && !isUnknown(part));
  return isKnown ? JSON.stringify(parts) : undefined;
}
