/** Template functions that read a text into a map or a list. */
import { CallError } from '../errors.ts';
import { type Call, fn } from '../function.ts';
import { DICT, type GoFunction, GoMap, LIST, Slice, type Value } from '../values.ts';
import { fromJson } from './json.ts';
import { fromYaml } from './yaml.ts';

/** What may start a node. The length of the text has been charged for. */
const NODE = /[\n,[{]|- /g;
const STEPS_PER_NODE = 1.5;
const THROUGH_JSON = 'error unmarshaling JSON: while decoding JSON: ';

/** Declares a function that parses its one argument, which is slower than the size of that shows. */
export const reader = (read: (text: string) => Value): GoFunction =>
  fn(['string'], (text: string, call: Call) => {
    for (NODE.lastIndex = 0; NODE.test(text); ) call.spend(STEPS_PER_NODE);
    return read(text);
  });

/** Each of these throws a `CallError` where Go returns an error. */
export const mapFromYaml = (text: string): GoMap => asMap(fromYaml(text) ?? new GoMap(), THROUGH_JSON);
export const listFromYaml = (text: string): Slice => asList(fromYaml(text) ?? new Slice([]), THROUGH_JSON);
export const mapFromJson = (text: string): GoMap => asMap(fromJson(text) ?? new GoMap(null), '');
export const listFromJson = (text: string): Slice => asList(fromJson(text) ?? new Slice(null), '');

function asMap(value: Value, prefix: string): GoMap {
  if (value instanceof GoMap) return value;
  throw mismatch(value, DICT.name, prefix);
}

function asList(value: Value, prefix: string): Slice {
  if (value instanceof Slice) return value;
  throw mismatch(value, LIST.name, prefix);
}

/** In Go's words, since a chart may print them or test for them. */
function mismatch(value: Value, wanted: string, prefix: string): CallError {
  const found = value instanceof Slice ? 'array' : typeof value === 'boolean' ? 'bool' : typeof value;
  return new CallError(`${prefix}json: cannot unmarshal ${found} into Go value of type ${wanted}`);
}
