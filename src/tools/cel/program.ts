/** Evaluates CEL on values read from YAML. The libraries are heavy, so import this module lazily. */
import { Environment } from '@marcbachmann/cel-js';
import { RE2JS } from 're2js';
import { getOrMake } from '../../base/collections.ts';
import { isMapping, type Mapping } from '../../model/field.ts';

export type Outcome = { readonly value: unknown } | { readonly error: string };
export type Program = (variables: Mapping) => Outcome;

const patterns = new Map<string, RE2JS>();
export const matches = (text: string, pattern: string): boolean =>
  getOrMake(patterns, pattern, () => RE2JS.compile(pattern)).test(text);

/** As in Kubernetes, one evaluation has a budget, since comprehensions multiply when they nest. */
const COST_LIMIT = 1_000_000;
let cost = 0;

const sizeOf = (value: unknown): number =>
  Array.isArray(value) ? value.length : value instanceof Map ? value.size : 0;

/** Charges for what a comprehension ranges over, and for the lists in it that its body could double. */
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

const STRING_OR_CALL =
  /\b[rR](?:"""[\s\S]*?"""|'''[\s\S]*?'''|"[^"]*"|'[^']*')|("""|'''|"|')(?:\\[\s\S]|[^\\])*?(?:\1|\\?$)|\/\/.*|\b(matches|all|exists|exists_one|map|filter)(?=\s*\()/g;

/** The library's own `matches` backtracks, and its comprehensions have no budget, so either can run for ever. */
const bounded = (source: string): string =>
  source.replace(STRING_OR_CALL, (text, _quote, call) =>
    call === 'matches' ? 're2Matches' : call ? `metered().${call}` : text,
  );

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
