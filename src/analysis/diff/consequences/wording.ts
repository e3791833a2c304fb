import { atMost } from '../../../base/text.ts';
import type { Consequence } from '../../../model/diff.ts';
import type { KubeObject } from '../../../model/object.ts';
import { PRODUCT_NAMES } from '../../../model/units/products.ts';
import type { Unit } from '../../../model/world.ts';

const MAX_NAMED = 3;

export const say = (kind: Consequence['kind'], text: string, losesData = false): Consequence =>
  losesData ? { kind, text, losesData } : { kind, text };

/** The program that updates and deletes a unit's objects, as the subject of a sentence. */
export function actorOf(unit: Unit): string {
  if (unit.deployer === 'none') return unit.declaration ? 'The Flux Operator' : 'The deployer';
  return PRODUCT_NAMES[unit.deployer];
}

/** `Job a, Job b and 2 more`, and then the form of a verb that goes with it. */
export function subjects(objects: readonly KubeObject[], ofOne: string, ofSeveral: string): string {
  const titles = [...new Set(objects.map(({ shortTitle }) => shortTitle))];
  const named = atMost(titles, MAX_NAMED);
  return named.length > 1
    ? `${named.slice(0, -1).join(', ')} and ${named.at(-1)} ${ofSeveral}`
    : `${named[0]} ${ofOne}`;
}
