/** A field derives from an input when it differs in the render that changes that input. */

import { uniqueBy } from '../../../base/collections.ts';
import { touches } from '../../../model/field-path.ts';
import type { Derivation, Path } from '../../../model/origin.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { differingPaths, kindOf, nameOf, valueAt } from '../release/documents.ts';
import type { UnstableCall } from '../release/output.ts';
import type { FreshRendering, Rendering } from '../release/rendering.ts';
import type { Derivations } from '../trace/index.ts';
import type { Rerender, Rerenderer } from './rerenderer.ts';

export interface UnstableField {
  readonly path: Path;
  readonly calls: readonly UnstableCall[];
  /** An upgrade finds the installed value with `lookup` and keeps it. */
  readonly guarded?: boolean;
}

export interface Instability {
  /** With the other answers of the clock and chance. Absent if the chart asks neither. */
  readonly flipped: Rerender | undefined;
  /** For each document. */
  readonly fields: readonly (readonly UnstableField[])[];
}

/** For each document, the paths that differ. */
const changesIn = ({ documents }: Rendering, rerender: Rerender | undefined): Path[][] =>
  documents.map(({ value }, index) => {
    const counterpart = rerender?.counterparts[index];
    return counterpart && counterpart.value !== value ? fewest(differingPaths(value, counterpart.value)) : [];
  });

const MAX_PATHS = 1000;

/** Each field is looked for among these, so past a limit their parents stand for them. */
function fewest(paths: Path[]): Path[] {
  return paths.length > MAX_PATHS
    ? fewest(
        uniqueBy(
          paths.map((path) => path.slice(0, -1)),
          String,
        ),
      )
    : paths;
}

/**
 * Finds the fields that depend on the clock or on chance. The marks on a field name the calls that reach it. But not all
 * that a call reaches varies, as its length shows, so a render with the other answers decides.
 */
export async function findInstability(base: FreshRendering, rerenderer: Rerenderer): Promise<Instability> {
  const { callsBehind, documents } = base;
  const flipped =
    callsBehind && (await rerenderer.vary(base, { isFlipped: true }, 'with another time and other random values'));
  const changes = changesIn(base, flipped);
  const fields = documents.map((document, index) =>
    (changes[index] ?? []).map((path) => ({ path, calls: callsBehind?.(document, path) ?? [] })),
  );
  return { flipped, fields };
}

export interface Evidence {
  readonly instability: Instability;
  /** This render is flipped too, so a random value that stays the same was kept on purpose, with `lookup`. */
  readonly upgrade: Rerender | undefined;
  /** The upgrade with the first answers of the clock and chance, if it changes a field that they reach. */
  readonly unflippedUpgrade?: Rerender | undefined;
  readonly nextVersion: Rerender | undefined;
}

export function derivationsOf(base: Rendering, evidence: Evidence): Derivations {
  const { instability, upgrade, unflippedUpgrade, nextVersion } = evidence;
  const upgraded = changesIn(base, upgrade);
  const revised = upgraded.map((paths, document) => {
    const [flipped, counterpart] = [instability.flipped?.counterparts[document], upgrade?.counterparts[document]];
    return flipped
      ? paths.filter((path) => differingPaths(valueAt(flipped.value, path), valueAt(counterpart?.value, path)).length)
      : paths;
  });
  const informed = upgrade && readersOfGivenSecrets(upgrade);
  const isKept = (document: number, path: Path) => {
    if (informed?.has(base.documents[document]?.source)) return true;
    const [one, other] = [upgrade, unflippedUpgrade].map((each) => valueAt(each?.counterparts[document]?.value, path));
    if (one === undefined || !upgraded[document]?.some((changed) => touches(changed, path))) return true;
    // The first upgrade may change it once, by what `lookup` then finds, with chance playing no part.
    return other !== undefined && !differingPaths(one, other).length;
  };
  const unstable = instability.fields.map((fields, document) =>
    fields.map((field) => ({ ...field, guarded: upgrade !== undefined && isKept(document, field.path) })),
  );
  return lookUpIn(unstable, revised, changesIn(base, nextVersion));
}

/**
 * The templates that look up a Secret which the release uses and does not make. Its user must make it, so in a cluster
 * `lookup` finds it, though it finds nothing here. A name that is not known may be that of any Secret.
 */
function readersOfGivenSecrets({ secretsLookedUp = [], documents }: Rerender): Set<string | undefined> {
  const isGiven = (name: unknown) =>
    !documents.some((document) => kindOf(document) === 'Secret' && nameOf(document) === name) &&
    (isUnknown(name) || documents.some(({ value }) => refersTo(value, name)));
  return new Set(secretsLookedUp.filter(({ name }) => name && isGiven(name)).map(({ source }) => source));
}

const refersTo = (value: unknown, secret: unknown): boolean =>
  typeof value === 'object' &&
  value !== null &&
  Object.entries(value).some(
    ([key, inner]) =>
      (/^secret/.test(key) && (valueAt(inner, ['name']) ?? inner) === secret) || refersTo(inner, secret),
  );

/** It stands apart, so that it keeps none of the renders alive. */
function lookUpIn(unstable: Instability['fields'], revised: Path[][], versioned: Path[][]): Derivations {
  return (document, path) => {
    const isNear = (other: Path) => touches(other, path);
    const fields = unstable[document]?.filter((field) => isNear(field.path)) ?? [];
    const [revision, version] = [revised, versioned].map((changes) => changes[document]?.some(isNear) ?? false);
    if (!fields.length) return revision || version ? { revision, version } : undefined;
    return { revision, version, unstable: describe(fields) };
  };
}

export function describe(fields: readonly UnstableField[]): NonNullable<Derivation['unstable']> {
  const calls = [...new Set(fields.flatMap((field) => field.calls))];
  const source = calls.length && calls.every((call) => call.source === 'clock') ? 'clock' : 'chance';
  return { source, guarded: fields.every(({ guarded }) => guarded), calls };
}
