/** When a deployer deletes an object that has left its unit, or whose unit is deleted. */
import type { KubeObject } from '../../model/object.ts';
import type { ChangedSetting } from '../../model/units/behavior.ts';
import type { Unit } from '../../model/world.ts';
import type { Pair } from './pairs.ts';

/** Whether an object of the base's unit is deleted when the new unit no longer has it. */
export const isPruned = ({ before, after }: Pair<Unit>, object: KubeObject): boolean =>
  after.lifecycle().prunes(object, before);

/** The objects that go with a unit when it is deleted. */
export const takenBy = (unit: Unit): readonly KubeObject[] => unit.lifecycle().cascadesTo();

/** The setting whose change makes the deployer uninstall a release before it installs the new one. */
export const reinstallCause = ({ before, after }: Pair<Unit>): ChangedSetting | undefined =>
  after.lifecycle().reinstallCause(before);

/** Whether an ApplicationSet deletes an Application that it no longer generates. */
export const deletesApplications = (set: KubeObject): boolean =>
  !['create-only', 'create-update'].includes(set.at('spec', 'syncPolicy', 'applicationsSync').text() ?? '');
