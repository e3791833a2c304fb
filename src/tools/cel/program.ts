/** Evaluates CEL on values read from YAML. The libraries are heavy, so import this module lazily. */
import { type ASTNode, Environment } from '@marcbachmann/cel-js';
import { RE2JS } from 're2js';
import { getOrMake } from '../../base/collections.ts';
import { splice, type TextEdit } from '../../base/span.ts';
import { matchAt } from '../../base/text.ts';
import { isMapping, type Mapping } from '../../model/field.ts';
import { childrenOf } from './tree.ts';
import { freeNamesOf } from './variables.ts';

type Outcome = { readonly value: unknown } | { readonly error: string };
export type Program = (variables: Mapping) => Outcome;

const patterns = new Map<string, RE2JS>();
export const matches = (text: string, pattern: string): boolean =>
  getOrMake(patterns, pattern, () => RE2JS.compile(pattern)).test(text);

/** As in Kubernetes, one evaluation has a budget, since comprehensions multiply when they nest. */
const COST_LIMIT = 1_000_000;
let cost = 0;

const sizeOf = (value: unknown): number =>
  Array.isArray(value) ? value.length : value instanceof Map ? value.size : 0;

/** Charges for each item that a comprehension visits. Nested lists count too, since each pass could double them. */
function metered<Range>(range: Range): Range {
  cost += sizeOf(range) + (Array.isArray(range) ? range.reduce((sum, item) => sum + sizeOf(item), 0) : 0);
  if (cost > COST_LIMIT) throw new Error('the expression passes the cost limit of 1,000,000 steps');
  return range;
}

const environment = new Environment({
  unlistedVariablesAreDyn: true,
  enableOptionalTypes: true,
  homogeneousAggregateLiterals: false,
})
  .registerFunction('string.re2Matches(string): bool', matches)
  .registerFunction('re2Matches(string, string): bool', matches)
  .registerFunction('list.metered(): dyn', metered)
  .registerFunction('map.metered(): dyn', metered);

const COMPREHENSIONS = new Set(['all', 'exists', 'exists_one', 'map', 'filter']);
/** What may stand between a receiver and the name of its method, which has no node of its own. */
const BEFORE_METHOD = /(?:[\s).]|\/\/.*)*/y;

/**
 * The library's own `matches` backtracks, and its comprehensions have no budget, so either can run for ever. This
 * edits the source to call ours. Printing a changed tree will not do: the library's printer drops needed parentheses.
 */
const bounded = (source: string): string => splice(source, boundingEdits(environment.parse(source).ast));

function boundingEdits(node: ASTNode): TextEdit[] {
  const edits = childrenOf(node).flatMap(boundingEdits);
  if (node.op !== 'call' && node.op !== 'rcall') return edits;
  const [name] = node.args;
  const receiver = node.op === 'rcall' ? node.args[1] : undefined;
  const start = receiver ? receiver.end + matchAt(BEFORE_METHOD, node.input, receiver.end).length : node.start;
  if (name === 'matches') edits.push({ start, end: start + name.length, text: 're2Matches' });
  if (receiver && COMPREHENSIONS.has(name)) edits.push({ start, end: start, text: 'metered().' });
  return edits;
}

/** The program, or why the source does not parse. */
export function compileCel(source: string): Program | { readonly error: string } {
  try {
    const run = environment.parse(bounded(source));
    return (variables) => {
      cost = 0;
      try {
        return {
          value: run(Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, toCel(value)]))),
        };
      } catch (error) {
        return failure(error);
      }
    };
  } catch (error) {
    return failure(error);
  }
}

/** The variables that an expression needs. A type, or a prefix such as `optional`, has a value without any. */
export const variablesIn = (source: string): string[] =>
  [...new Set(freeNamesOf(environment.parse(source).ast))].filter((name) => !environment.hasVariable(name));

const failure = (error: unknown) => ({
  error: (error instanceof Error ? error.message : String(error))
    .replace(/\n[\s\S]*/, '')
    .replaceAll('re2Matches', 'matches')
    .replace('.metered()', '.all(…)'),
});

const converted = new WeakMap<object, unknown>();

/** CEL tells integers from doubles, and the library takes only a `bigint` for an integer. */
function toCel(value: unknown): unknown {
  if (typeof value === 'number') return Number.isInteger(value) ? BigInt(value) : value;
  if (Array.isArray(value)) return getOrMake(converted, value, () => value.map(toCel));
  if (!isMapping(value)) return value;
  return getOrMake(converted, value, () => new Map(Object.entries(value).map(([key, entry]) => [key, toCel(entry)])));
}
