/** The faults of every applied object, found once for the rules that report them. */

import { flatMap, getOrMake, memoize } from '../../base/collections.ts';
import type { Fault } from '../../kube/validation/faults.ts';
import { faultsOf } from '../../kube/validation/objects.ts';
import type { KubeObject } from '../../model/object.ts';
import { versionOf } from '../../model/version.ts';
import type { World } from '../../model/world.ts';
import { type Applied, appliedIn } from '../schema/applied.ts';
import { examine, type UnknownField } from '../schema/examine.ts';
import { isLoose } from '../schema/unfinished.ts';
import { followsFromSchema, misnamedFieldOf } from './causes.ts';
import { followsFromUnseen, isExcused } from './excuses.ts';

export interface Refusal extends Applied {
  readonly fault: Fault;
  /** The misspelt or misplaced field that was meant to be what the object lacks. */
  readonly misnamed?: UnknownField | undefined;
}

export const refusalsIn = memoize((world: World): Refusal[] => {
  const { number } = versionOf('kube', world.givenVersions);
  return flatMap(appliedIn(world), (applied) => {
    const { object } = applied;
    const soundIn = releasesThatAccept(object.value as object);
    if (soundIn.has(number)) return undefined;
    const faults = faultsInRelease.get(object)?.get(number) ?? faultsOf(object, number);
    if (faults.length) getOrMake(faultsInRelease, object, () => new Map()).set(number, faults);
    else soundIn.add(number);
    return refusalsOf(applied, faults);
  });
});

/** Clusters and snapshots share most of their objects' values. Faults are kept by object, since origins may differ. */
const releasesThatAccept = memoize((_value: object) => new Set<string>());
const faultsInRelease = new WeakMap<KubeObject, Map<string, readonly Fault[]>>();

/** Those of an object's faults that count. */
export function refusalsOf(applied: Applied, found: readonly Fault[]): Refusal[] {
  const faults = found.filter((fault) => !isExcused(applied, fault));
  if (!faults.length) return [];
  const examined = examine(applied);
  // Many tools borrow the form of a manifest for files that no API server ever sees.
  if (!examined && isLoose(applied)) return [];
  return faults.flatMap((fault): Refusal[] => {
    const refusal = { ...applied, fault };
    if (isInBaselines(refusal)) return [refusal];
    if (followsFromUnseen(applied, fault)) return [];
    if (!examined) return [refusal];
    const misnamed = misnamedFieldOf(examined, fault);
    return followsFromSchema(examined, fault, misnamed) ? [] : [{ ...refusal, misnamed }];
  });
}

/**
 * The faults of Jobs that released versions reported. Baselines hold their fingerprints, so they keep their rule and
 * place.
 */
export const isInBaselines = (refusal: Refusal): boolean =>
  isOfJob(refusal) && !['missing', 'noChoice', 'forbidden', 'mustBe'].includes(refusal.fault.kind);

/** Whether `k8s/job-invalid` is the rule that reports it. */
export const isOfJob = ({ object, fault }: Refusal): boolean =>
  object.is('batch', 'Job', 'CronJob') && fault.kind !== 'pasted';
