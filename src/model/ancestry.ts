import type { Unit } from './world.ts';

/** Its parent first. */
export const ancestorsOf = ({ parent }: Unit): Unit[] => (parent ? [parent, ...ancestorsOf(parent)] : []);

export const rootUnitOf = (unit: Unit): Unit => (unit.parent ? rootUnitOf(unit.parent) : unit);
