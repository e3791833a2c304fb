/** Compiling a schema costs as much as rendering its chart, and most values meet only its simplest keywords. */
import { isMapping, type Mapping } from '../../../../model/field.ts';
import { STEP } from './translate.ts';

/** References can double the work at each level. */
const MAX_VISITS = 50_000;
const MAX_DEPTH = 500;

/** Whether values certainly fit a schema that `translate` gave. If not, only Ajv can tell. */
export function plainlyFits(values: unknown, root: Mapping): boolean {
  let visits = 0;

  function fits(value: unknown, schema: unknown, depth: number): boolean {
    if (!isMapping(schema)) return schema === true;
    if (++visits > MAX_VISITS || depth > MAX_DEPTH) return false;
    return Object.keys(schema).every((keyword) => meets(value, schema, keyword, depth + 1));
  }

  function meets(value: unknown, schema: Mapping, keyword: string, depth: number): boolean {
    const demand = schema[keyword];
    switch (keyword) {
      case '$defs':
      case STEP:
        return true;
      case '$ref':
        return fits(value, (root.$defs as Mapping)[String(demand).slice('#/$defs/'.length)], depth);
      case 'type':
        return isAmong(value, demand);
      case 'enum':
        return (demand as unknown[]).includes(value);
      case 'minimum':
        return typeof value !== 'number' || value >= Number(demand);
      case 'maximum':
        return typeof value !== 'number' || value <= Number(demand);
      case 'anyOf':
        return (demand as unknown[]).some((branch) => fits(value, branch, depth));
      case 'oneOf': {
        const left = (demand as unknown[]).filter((branch) => !has(branch, 'type') || isAmong(value, branch.type));
        return left.length === 1 && fits(value, left[0], depth);
      }
      case 'items':
        return !Array.isArray(value) || value.every((item) => fits(item, demand, depth));
      case 'required':
        return !isMapping(value) || (demand as string[]).every((key) => has(value, key));
      case 'properties':
        return entriesOf(value).every(([key, child]) => !has(demand, key) || fits(child, demand[key], depth));
      case 'additionalProperties':
        return entriesOf(value).every(([key, child]) => has(schema.properties, key) || fits(child, demand, depth));
      default:
        return false;
    }
  }

  return fits(values, root, 0);
}

const has = (mapping: unknown, key: string): mapping is Mapping =>
  isMapping(mapping) && Object.hasOwn(mapping, key) && mapping[key] !== undefined;

const entriesOf = (value: unknown): [string, unknown][] => (isMapping(value) ? Object.entries(value) : []);

const isAmong = (value: unknown, types: unknown): boolean =>
  Array.isArray(types) ? types.some((type) => hasType(value, type)) : hasType(value, types);

function hasType(value: unknown, type: unknown): boolean {
  if (type === 'integer') return Number.isInteger(value);
  return type === (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);
}
