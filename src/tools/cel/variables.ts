import type { ASTNode } from '@marcbachmann/cel-js';
import { childrenOf } from './tree.ts';

/** These name one variable, or two, before their predicate. */
const QUANTIFIERS = new Set(['all', 'exists', 'exists_one', 'existsOne']);
/** These name one variable, in their first argument. */
const MACROS = new Set(['map', 'filter', 'optMap', 'optFlatMap', 'bind']);

/** The names in an expression that no macro binds: its variables, and any types and prefixes of functions. */
export function freeNamesOf(node: ASTNode): string[] {
  if (node.op === 'id') return [node.args];
  if (node.op !== 'rcall' || !(QUANTIFIERS.has(node.args[0]) || MACROS.has(node.args[0])))
    return childrenOf(node).flatMap(freeNamesOf);
  const [macro, receiver, parameters] = node.args;
  const declared = parameters.slice(0, QUANTIFIERS.has(macro) ? -1 : 1);
  const bound = declared.flatMap((parameter) => (parameter.op === 'id' ? [parameter.args] : []));
  // In `cel.bind(name, value, body)`, the value does not see the name.
  const outside = macro === 'bind' ? [receiver, ...parameters.slice(1, 2)] : [receiver];
  const inside = parameters.filter((parameter) => !outside.includes(parameter));
  return [...outside.flatMap(freeNamesOf), ...inside.flatMap(freeNamesOf).filter((name) => !bound.includes(name))];
}
