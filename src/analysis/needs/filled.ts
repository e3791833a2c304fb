/** Whether a ConfigMap or Secret in the cluster may have keys that its manifest lacks. */
import { mayBeAltered } from '../../model/rendered.ts';
import { expectsOtherWriters } from '../ignored-fields.ts';
import { mayBeWritten } from './elsewhere.ts';
import { keysOf } from './keys.ts';
import type { Supply, Use } from './supplies.ts';
import { isReplicated, markersOf } from './writers.ts';

/** Labels and annotations that ask a controller to add keys, or a deployer to leave those of others. */
const FILLED = /inject|generat|copyFrom|sealedsecrets\.bitnami\.com\/(patch|managed)|fluxcd\.io\/ssa/i;

function mayBeFilled(supply: Supply): boolean {
  const { object, unit } = supply;
  const role = unit?.treatment(object).role;
  return (
    role === 'create-only' ||
    role === 'skipped' ||
    (unit !== undefined && (expectsOtherWriters(unit, supply) || mayBeAltered(unit))) ||
    isReplicated(object) ||
    markersOf(object).some((key) => FILLED.test(key))
  );
}

/** The keys that `targets` have, if it is settled that `key` is not among them. */
export function settledKeysOf(use: Use, targets: readonly Supply[], key: string): readonly string[] | undefined {
  const held = targets.map(({ object }) => keysOf(object));
  if (!held.length || held.some((keys) => !keys || keys.includes(key))) return undefined;
  if (targets.some(mayBeFilled) || mayBeWritten(use)) return undefined;
  return [...new Set(held.flatMap((keys) => keys ?? []))];
}
