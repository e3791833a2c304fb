import { uniqueBy } from '../../base/collections.ts';
import type { YamlNode } from '../yaml-node.ts';

export type Combination = ReadonlyMap<string, YamlNode>;

/** GitHub refuses a larger matrix. */
const MAX_JOBS = 256;

/** The combinations of a job's matrix. A key whose values are not literal is in none of them, and so is unknown. */
export function combinationsOf(matrix: YamlNode): Combination[] {
  const axes = [...matrix.entries()].filter(
    ([key, values]) => key !== 'include' && key !== 'exclude' && values.items().length,
  );
  let product: Combination[] = axes.length ? [new Map()] : [];
  for (const [key, values] of axes) {
    const items = values.items().slice(0, MAX_JOBS);
    product = product.flatMap((rest) => items.map((value) => new Map([...rest, [key, value]]))).slice(0, MAX_JOBS);
  }
  const excluded = matrix.at('exclude').items();
  product = product.filter((each) => !excluded.some((entry) => agrees(each, [...entry.entries()])));
  const added: Combination[] = [];
  for (const entry of matrix.at('include').items().slice(0, MAX_JOBS)) {
    const onAxes = [...entry.entries()].filter(([key]) => axes.some(([axis]) => axis === key));
    if (!product.some((each) => agrees(each, onAxes))) added.push(entry.entries());
    product = product.map((each) => (agrees(each, onAxes) ? new Map([...each, ...entry.entries()]) : each));
  }
  const all = [...product, ...added];
  return all.length ? uniqueBy(all, describe) : [new Map()];
}

const agrees = (combination: Combination, entries: readonly [string, YamlNode][]): boolean =>
  entries.every(([key, value]) => summary(combination.get(key)) === summary(value));

const summary = (node: YamlNode | undefined): string | undefined =>
  node && (node.string() ?? [...node.entries().values()].map((value) => value.string()).join(' '));

/** A combination as GitHub shows it after a job's name. */
export const describe = (combination: Combination): string => [...combination.values()].map(summary).join(', ');
