/** The fields that a deployer is told to leave to others. Argo CD's may be set for the whole installation, so a unit cannot tell. */

import type { KubeObject, Reference } from '../model/object.ts';
import type { Path } from '../model/origin.ts';
import type { Unit, World } from '../model/world.ts';
import { coverageOf, isSurelyIgnored } from './argo/ignore-differences.ts';
import { isIgnoredByFlux } from './flux/ignore.ts';
import { fieldsAt } from './needs/mention.ts';

/** Whether an update leaves this field of an object as the cluster has it. */
export function keepsLiveValue(world: World, unit: Unit, object: KubeObject, path: Path): boolean {
  switch (unit.deployer) {
    case 'argo':
      return coverageOf(world, unit, object, path) === 'respected';
    case 'flux':
      return isIgnoredByFlux(unit, object, path);
    case 'helm-controller':
    case 'helm':
    case 'none':
      return false;
  }
}

/** Whether the deployer is told not to compare this field, so that a change to it alone starts no sync. */
export function isLeftOutOfComparison(world: World, unit: Unit, object: KubeObject, path: Path): boolean {
  return unit.deployer === 'argo'
    ? isSurelyIgnored(world, unit, object, path)
    : keepsLiveValue(world, unit, object, path);
}

/** Whether a unit's settings show that something else is expected to write to an object. */
export function expectsOtherWriters(unit: Unit, { kind, name }: Reference): boolean {
  switch (unit.deployer) {
    case 'argo':
      return fieldsAt(unit.spec, 'ignoreDifferences', '*').some(
        (entry) => entry.at('kind').value === kind && (entry.at('name').text() ?? name) === name,
      );
    case 'flux':
    case 'helm-controller':
    case 'helm':
    case 'none':
      return false;
  }
}
