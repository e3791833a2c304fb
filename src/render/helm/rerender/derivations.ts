/** A field derives from an input when it differs in the render that changes that input. */

import { touches } from '../../../model/field-path.ts';
import type { Derivation, Path } from '../../../model/origin.ts';
import { differingPaths, valueAt } from '../run/documents.ts';
import type { NumberedCall } from '../run/release.ts';
import type { Rendering } from '../run/rendering.ts';
import type { Derivations } from '../trace/index.ts';
import type { Rerender, Rerenderer } from './rerenderer.ts';

/** For each document, the paths that differ. */
export type Changes = readonly (readonly Path[])[];

export interface Instability {
  /** With every call flipped. Absent if there are none. */
  readonly flipped?: Rerender | undefined;
  readonly changes: Changes;
  readonly blame: readonly { readonly call: NumberedCall; readonly changes: Changes }[];
}

/** No call has this number. Flipping it changes no stand-in, but gives a new cache key, so Helm runs a second time. */
const NO_CALL = -1;

const changesIn = ({ output }: Rendering, rerender: Rerender | undefined): Changes =>
  output.documents.map(({ value }, index) => {
    const counterpart = rerender?.counterparts[index];
    return counterpart ? differingPaths(value, counterpart.value) : [];
  });

export const hasAny = (changes: Changes): boolean => changes.some((paths) => paths.length);

export const unstableCalls = ({ setup }: Rendering): NumberedCall[] =>
  setup.release.calls.filter(({ source }) => source === 'clock' || source === 'chance');

/**
 * Finds the fields that depend on the clock or on chance. It flips all such calls, so that each gives its other answer,
 * and then bisects them to find the calls behind each change.
 */
export async function findInstability(base: Rendering, rerenderer: Rerenderer): Promise<Instability> {
  const flip = (calls: readonly Pick<NumberedCall, 'id'>[]) =>
    rerenderer.vary(base, { flipped: calls.map(({ id }) => id) }, 'with another time and other random values');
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
  // Some output differs between any two runs, such as the order of Sprig's `values`, and so seems to depend on every
  // call. A run in which nothing is flipped shows which fields those are.
  const noise = changesIn(base, await flip([{ id: NO_CALL }]));
  return { flipped, changes, blame: blamed.map((each) => ({ ...each, changes: without(each.changes, noise) })) };
}

const without = (changes: Changes, others: Changes): Changes =>
  changes.map((paths, document) => paths.filter((path) => !others[document]?.some((other) => touches(other, path))));

export interface Evidence {
  readonly instability: Instability;
  /** This render also flips every call, so a random value that stays the same was kept on purpose, with `lookup`. */
  readonly upgrade: Rerender | undefined;
  readonly nextVersion: Rerender | undefined;
}

export function derivationsOf(base: Rendering, { instability, upgrade, nextVersion }: Evidence): Derivations {
  const upgraded = changesIn(base, upgrade);
  const versioned = changesIn(base, nextVersion);
  const revised = upgraded.map((paths, document) => {
    const [flipped, counterpart] = [instability.flipped?.counterparts[document], upgrade?.counterparts[document]];
    return flipped
      ? paths.filter((path) => differingPaths(valueAt(flipped.value, path), valueAt(counterpart?.value, path)).length)
      : paths;
  });
  return (document, path) => {
    const near = (changes: Changes) => changes[document]?.filter((other) => touches(other, path)) ?? [];
    const unstable = near(instability.changes);
    const [revision, version] = [near(revised).length > 0, near(versioned).length > 0];
    if (!unstable.length) return revision || version ? { revision, version } : undefined;
    const counterpart = upgrade?.counterparts[document];
    const isKept = (at: Path) =>
      valueAt(counterpart?.value, at) === undefined || !upgraded[document]?.some((other) => touches(other, at));
    const calls = instability.blame.filter(({ changes }) => near(changes).length).map(({ call }) => call);
    return { revision, version, unstable: describe(calls, upgrade !== undefined && unstable.every(isKept)) };
  };
}

function describe(calls: readonly NumberedCall[], guarded: boolean): Derivation['unstable'] {
  const source = calls.length && calls.every((call) => call.source === 'clock') ? 'clock' : 'chance';
  return { source, guarded, calls };
}
