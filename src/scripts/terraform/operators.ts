import { isDeepStrictEqual } from 'node:util';
import { Field } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';
import { causeIn, numberOf, truthOf, unknown } from './values.ts';

const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

export function operate(operator: string, operands: readonly Field[], at: Origin): Field {
  const result = resultOf(operator, operands);
  return result === undefined ? unknown(`${causeIn(...operands) ?? '…'} ${operator} …`, at) : new Field(result, at);
}

function resultOf(operator: string, operands: readonly Field[]): number | boolean | undefined {
  const truths = operands.map(truthOf);
  if (operator === '!') return truths[0] === undefined ? undefined : !truths[0];
  if (operator === '&&' || operator === '||') {
    const decisive = operator === '||';
    return truths.includes(decisive) ? decisive : truths.includes(undefined) ? undefined : !decisive;
  }
  if (causeIn(...operands)) return undefined;
  if (operator === '==' || operator === '!=')
    return isDeepStrictEqual(operands[0]?.value, operands[1]?.value) === (operator === '==');
  const [a, b] = operands.length === 1 ? [0, ...operands.map(numberOf)] : operands.map(numberOf);
  const result = a === undefined || b === undefined ? undefined : ARITHMETIC[operator]?.(a, b);
  return typeof result === 'number' && !Number.isFinite(result) ? undefined : result;
}
