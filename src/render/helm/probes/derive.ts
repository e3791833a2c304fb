/** A field derives from an input when it differs in the render that changes that input. */

import { touches } from '../../../model/field-path.ts';
import type { Derivation, Path } from '../../../model/origin.ts';
import type { Derivations, Rendering } from '../run/rendering.ts';
import type { NumberedCall } from '../run/setup.ts';
import { differences, valueAt } from './compare.ts';
import type { Probe, Prober } from './prober.ts';

/** For each document, the paths that differ. */
export type Changes = readonly (readonly Path[])[];

export interface Instability {
  /** With every call flipped. Absent if there are none. */
  readonly flipped?: Probe | undefined;
  readonly changes: Changes;
  readonly blame: readonly { readonly call: NumberedCall; readonly changes: Changes }[];
}

/** Flipping it changes nothing, but makes Helm run again. */
const NO_CALL = -1;

const changesIn = ({ output }: Rendering, probe: Probe | undefined): Changes =>
  output.documents.map(({ value }, index) => {
    const twin = probe?.twins[index];
    return twin ? differences(value, twin.value) : [];
  });

export const hasAny = (changes: Changes): boolean => changes.some((paths) => paths.length);

export const unstableCalls = ({ task }: Rendering): NumberedCall[] =>
  task.plan.calls.filter(({ source }) => source === 'clock' || source === 'chance');

/** Flips all calls, then halves of them, until each change has its calls. A call in a dead branch changes nothing. */
export async function findInstability(base: Rendering, prober: Prober): Promise<Instability> {
  const flip = (calls: readonly Pick<NumberedCall, 'id'>[]) =>
    prober.vary(base, { flipped: calls.map(({ id }) => id) }, 'with another time and other random values');
  async function blame(calls: readonly NumberedCall[], changes: Changes): Promise<Instability['blame']> {
    if (!hasAny(changes)) return [];
    if (calls.length === 1) return calls.map((call) => ({ call, changes }));
    const [first, second] = [calls.slice(0, calls.length >> 1), calls.slice(calls.length >> 1)];
    const ofFirst = changesIn(base, await flip(first));
    const ofSecond = hasAny(ofFirst) ? changesIn(base, await flip(second)) : changes;
    return (await Promise.all([blame(first, ofFirst), blame(second, ofSecond)])).flat();
  }
  const calls = unstableCalls(base);
  const flipped = calls.length ? await flip(calls) : undefined;
  const changes = changesIn(base, flipped);
  const blamed = await blame(calls, changes);
  if (calls.length < 2 || blamed.length < calls.length) return { flipped, changes, blame: blamed };
  // What changes by itself, as the order of `values` does, seems to follow every call.
  const noise = changesIn(base, await flip([{ id: NO_CALL }]));
  return { flipped, changes, blame: blamed.map((each) => ({ ...each, changes: without(each.changes, noise) })) };
}

const without = (changes: Changes, others: Changes): Changes =>
  changes.map((paths, document) => paths.filter((path) => !others[document]?.some((other) => touches(other, path))));

export interface Evidence {
  readonly instability: Instability;
  /** With every call flipped too, so a value that is still the same was kept on purpose. */
  readonly upgrade: Probe | undefined;
  readonly nextVersion: Probe | undefined;
}

export function derivationsOf(base: Rendering, { instability, upgrade, nextVersion }: Evidence): Derivations {
  const upgraded = changesIn(base, upgrade);
  const versioned = changesIn(base, nextVersion);
  const revised = upgraded.map((paths, document) => {
    const [flipped, twin] = [instability.flipped?.twins[document], upgrade?.twins[document]];
    return flipped
      ? paths.filter((path) => differences(valueAt(flipped.value, path), valueAt(twin?.value, path)).length)
      : paths;
  });
  return (document, path) => {
    const near = (changes: Changes) => changes[document]?.filter((other) => touches(other, path)) ?? [];
    const unstable = near(instability.changes);
    const [revision, version] = [near(revised).length > 0, near(versioned).length > 0];
    if (!unstable.length) return revision || version ? { revision, version } : undefined;
    const twin = upgrade?.twins[document];
    const isKept = (at: Path) =>
      valueAt(twin?.value, at) === undefined || !upgraded[document]?.some((other) => touches(other, at));
    const calls = instability.blame.filter(({ changes }) => near(changes).length).map(({ call }) => call);
    return { revision, version, unstable: describe(calls, upgrade !== undefined && unstable.every(isKept)) };
  };
}

function describe(calls: readonly NumberedCall[], guarded: boolean): Derivation['unstable'] {
  const source = calls.length && calls.every((call) => call.source === 'clock') ? 'clock' : 'chance';
  return { source, guarded, calls };
}
