/** Whether a ConfigMap or Secret in the cluster may have keys that its manifest lacks. */
import { mayBeAltered } from '../../model/rendered.ts';
import { markersOf, mayBeFilledByOperator } from '../../tools/secret-operators.ts';
import { expectsOtherWriters } from '../ignored-fields.ts';
import { mayBeWritten } from './elsewhere.ts';
import { keysOf } from './keys.ts';
import type { Supply, Use } from './supplies.ts';

function mayBeFilled(supply: Supply): boolean {
  const { object, unit } = supply;
  const role = unit?.treatment(object).role;
  return (
    role === 'create-only' ||
    role === 'skipped' ||
    (unit !== undefined && (expectsOtherWriters(unit, supply) || mayBeAltered(unit))) ||
    mayBeFilledByOperator(object) ||
    // K3s writes the addresses of the nodes into it.
    (object.is('', 'ConfigMap') && object.name === 'coredns') ||
    // Flux is told to leave the keys that others add.
    markersOf(object).some((key) => key.endsWith('fluxcd.io/ssa'))
  );
}

/** The keys that `targets` have, if it is settled that `key` is not among them. */
export function settledKeysOf(use: Use, targets: readonly Supply[], key: string): readonly string[] | undefined {
  const held = targets.map(({ object }) => keysOf(object));
  if (!held.length || held.some((keys) => !keys || keys.includes(key))) return undefined;
  if (targets.some(mayBeFilled) || mayBeWritten(use)) return undefined;
  return [...new Set(held.flatMap((keys) => keys ?? []))];
}
