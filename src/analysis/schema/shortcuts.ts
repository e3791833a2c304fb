/**
 * Passes the patterns and CEL rules that every Flux object has, without their engines: loading those would add a tenth
 * to a small run. What does not pass here goes to the engines, which alone report a fault.
 */

import { getOrMake } from '../../base/collections.ts';
import { bundledPatterns } from '../../kube/schema/bundled.ts';
import type { LocatedValue } from '../../kube/schema/faults.ts';
import type { Schema } from '../../kube/schema/schema.ts';
import { isMapping } from '../../model/field.ts';

export function plainlyHolds({ value, schema }: LocatedValue): boolean {
  const { pattern } = schema.keywords;
  if (typeof pattern === 'string' && typeof value === 'string' && !bundledPatterns.get(pattern)?.test(value))
    return false;
  return schema.validations.every(({ rule }) => getOrMake(tests, rule, () => testOf(rule))(value, schema));
}

type Test = (self: unknown, schema: Schema) => boolean;
const tests = new Map<string, Test>();

/** `has(self.a)`, `self.a == 'b'` or `size(self.a) > 0`. */
const CONDITION = /has\(self\.([\w.]+)\)|self\.([\w.]+) ([=!]=) '([\w-]*)'|size\(self\.([\w.]+)\) (==|>) 0/g;

/** A rule that joins such conditions with `!`, `&&` and `||`. Any other never passes. */
function testOf(rule: string): Test {
  if (!/^[1!&|() ]+$/.test(rule.replace(CONDITION, '1'))) return () => false;
  const conditions = [...rule.matchAll(CONDITION)].map(conditionOf);
  const outcomes = new Map<string, boolean>();
  return (self, schema) => {
    const bits = conditions.map((condition) => (condition(self, schema) ? '1' : '0'));
    return getOrMake(outcomes, bits.join(''), () => isTrue(rule.replace(CONDITION, () => bits.shift() ?? '')));
  };
}

function conditionOf([, present, compared, equality, text, sized, relation]: RegExpExecArray): Test {
  const path = (present ?? compared ?? sized ?? '').split('.');
  return (self, schema) => {
    const written = path.reduce((holder, key) => (isMapping(holder) ? holder[key] : undefined), self);
    const value = written ?? schema.at(...path)?.keywords.default;
    if (compared) return (value === text) === (equality === '==');
    if (sized) return Object.keys(value ?? '').length > 0 === (relation === '>');
    return value !== undefined;
  };
}

/** Evaluates a formula such as `!0 && (1 || 0)`, from the innermost brackets outwards. */
function isTrue(formula: string): boolean {
  const flatter = formula.replace(/\(([^()]*)\)/g, (_, inner) => (isTrue(inner) ? '1' : '0'));
  if (flatter !== formula) return isTrue(flatter);
  const isTerm = (term: string) => /^(?:!!)*(?:1|!0)$/.test(term.replaceAll(' ', ''));
  return formula.split('||').some((clause) => clause.split('&&').every(isTerm));
}
