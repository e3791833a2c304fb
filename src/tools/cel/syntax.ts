/** Reads CEL without any object to evaluate it on. The parser is heavy, so import this module lazily. */
import { type ASTNode, Environment, ParseError, serialize } from '@marcbachmann/cel-js';
import { childrenOf } from './tree.ts';
import { freeNamesOf } from './variables.ts';

export type Reading =
  | { readonly is: 'invalid'; readonly reason: string }
  /** Go accepts it, or may, but the parser here does not. */
  | { readonly is: 'unsupported' }
  | {
      readonly is: 'parsed';
      /** The names that no macro binds. */
      readonly variables: readonly string[];
      /** Its value, if no input can change it. */
      readonly constant: boolean | undefined;
      /** What it gives, if that can never be a boolean: `a list`. */
      readonly nonBoolean: string | undefined;
      /** It only reads a field, so its type is not known until it runs. */
      readonly bareField: boolean;
    };

const environment = new Environment({
  unlistedVariablesAreDyn: true,
  enableOptionalTypes: true,
  homogeneousAggregateLiterals: false,
});

export function readCel(source: string): Reading {
  try {
    const { ast } = environment.parse(source);
    if (misusesHas(ast)) return { is: 'invalid', reason: 'has() takes a field, as in has(status.phase)' };
    const variables = [...new Set(freeNamesOf(ast))].filter((name) => !BUILT_IN.has(name));
    return {
      is: 'parsed',
      variables,
      constant: constantOf(ast),
      nonBoolean: nonBooleanOf(ast),
      bareField: isField(ast),
    };
  } catch (error) {
    if (!(error instanceof ParseError) || isValidInGo(source, error)) return { is: 'unsupported' };
    return { is: 'invalid', reason: reasonOf(source, error) };
  }
}

/** Optional entries (`[?x]`), quoted fields, message literals, and a name or number that starts with a dot. */
function isValidInGo(source: string, { code, range }: ParseError): boolean {
  const start = range?.start ?? 0;
  const before = source.slice(0, start).trimEnd().at(-1) ?? '';
  const rest = source.slice(start);
  if (code === 'limit_exceeded' || /^(`|\f|__proto__|prototype)/.test(rest)) return true;
  if (rest.startsWith('?')) return /[[{,]/.test(before);
  if (rest.startsWith('{')) return /\w/.test(before);
  return code === 'unexpected_token' && /^\.\w/.test(rest);
}

function reasonOf(source: string, { code, summary, range }: ParseError): string {
  if (!range || !/^(un)?expected_/.test(code)) return summary.charAt(0).toLowerCase() + summary.slice(1);
  const token = source.slice(range.start, range.end).trim();
  return token ? `"${token}" is not expected at character ${range.start + 1}` : 'it ends too early';
}

function misusesHas(node: ASTNode): boolean {
  const misused = node.op === 'call' && node.args[0] === 'has' && node.args[1].some(({ op }) => op !== '.');
  return misused || childrenOf(node).some(misusesHas);
}

const isField = (node: ASTNode): boolean =>
  node.op === '.' || node.op === '[]' ? isField(node.args[0]) : node.op === 'id';

/** Types, and the prefixes of library functions. */
const BUILT_IN = new Set(
  'bool bytes double dyn int list map null_type optional_type string type uint base64 cel google optional sets strings'.split(
    ' ',
  ),
);

/** `||` and `&&` ignore an error on the side that does not decide, so `x || true` is true even without `x`. */
function constantOf(node: ASTNode): boolean | undefined {
  switch (node.op) {
    case '||':
    case '&&': {
      const deciding = node.op === '||';
      const sides = node.args.map(constantOf);
      if (sides.includes(deciding)) return deciding;
      return sides.includes(undefined) ? undefined : !deciding;
    }
    case '!_': {
      const operand = constantOf(node.args);
      return operand === undefined ? undefined : !operand;
    }
    case '?:': {
      const [condition, then, otherwise] = node.args.map(constantOf);
      if (condition !== undefined) return condition ? then : otherwise;
      return then === otherwise ? then : undefined;
    }
    default:
      return isLiteral(node) ? evaluateLiteral(node) : undefined;
  }
}

/** Without calls, so that evaluating it takes no time. */
const isLiteral = (node: ASTNode): boolean =>
  !['id', 'call', 'rcall'].includes(node.op) && childrenOf(node).every(isLiteral);

function evaluateLiteral(node: ASTNode): boolean | undefined {
  try {
    const value: unknown = environment.evaluate(serialize(node));
    return typeof value === 'boolean' ? value : undefined;
  } catch {
    return undefined;
  }
}

const RESULTS = new Map(
  Object.entries({
    'a list': 'filter map split',
    'a number': 'size int uint double indexOf lastIndexOf',
    'a string': 'string join format lowerAscii upperAscii replace substring trim charAt',
    'a timestamp': 'timestamp',
    'a duration': 'duration',
    'an optional': 'optMap optFlatMap',
  }).flatMap(([result, functions]) => functions.split(' ').map((name) => [name, result] as const)),
);

function nonBooleanOf(node: ASTNode): string | undefined {
  switch (node.op) {
    case 'value':
      return describeLiteral(node.args);
    case 'list':
    case 'map':
      return `a ${node.op}`;
    case 'call':
    case 'rcall':
      return RESULTS.get(node.args[0]);
    case '.?':
    case '[?]':
      return 'an optional';
    case '.':
    case '[]':
      return nonBooleanOf(node.args[0]) === 'an optional' ? 'an optional' : undefined;
    case '?:':
      return nonBooleanOf(node.args[1]) && nonBooleanOf(node.args[2]);
    default:
      return ['+', '-', '*', '/', '%', '-_'].includes(node.op) ? 'the result of arithmetic' : undefined;
  }
}

function describeLiteral(value: unknown): string | undefined {
  if (typeof value === 'boolean') return undefined;
  if (value === null) return 'null';
  return typeof value === 'string' || value instanceof Uint8Array ? 'a string' : 'a number';
}
