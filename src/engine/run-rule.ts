/** Walks the world for one rule, and calls its checks on each unit, object or cluster. */

import { type ObjectInUnit, objectsOf, type Report, type Rule, unitsOf } from '../model/rule.ts';
import type { Cluster, Unit, World } from '../model/world.ts';
import { internalError } from './internal-error.ts';

export interface RuleRun {
  readonly reports: readonly Report[];
  /** Only the first exception is told, since one bug usually throws on many units. */
  readonly internalError: string | undefined;
}

type Check<Item> = (item: Item, world: World, loaded: unknown) => Iterable<Report>;

const allUnits = unitsOf();
const allObjects = objectsOf(allUnits);

export async function runRule(rule: Rule, world: World): Promise<RuleRun> {
  const reports: Report[] = [];
  const errors: string[] = [];
  let loaded: unknown;

  function walk<Item>(items: readonly Item[], check: Check<Item>, nameOf: (item: Item) => string): void {
    for (const item of items) {
      try {
        for (const report of check(item, world, loaded)) reports.push(report);
      } catch (error) {
        errors.push(internalError(`rule ${rule.id} failed on ${nameOf(item)}`, error));
      }
    }
  }

  /** Leaves out the items whose unit has a doubt under which the rule is off. */
  function judged<Item>(items: readonly Item[], unitOf: (item: Item) => Unit | undefined): readonly Item[] {
    const { doubts } = rule;
    return doubts ? items.filter((item) => !unitOf(item)?.doubts.some((doubt) => doubts[doubt] === 'off')) : items;
  }

  function runChecks(): void {
    const { units = allUnits, objects = allObjects, checkUnit, checkObject, checkCluster, checkWorld } = rule;
    if (checkUnit)
      walk(
        judged(units(world), (unit) => unit),
        checkUnit,
        nameOfUnit,
      );
    if (checkObject)
      walk(
        judged(objects(world), ({ unit }) => unit),
        checkObject,
        nameOfObject,
      );
    if (checkCluster) walk(world.clusters, checkCluster, nameOfCluster);
    if (checkWorld) for (const report of checkWorld(world, loaded)) reports.push(report);
  }

  try {
    if (rule.load) loaded = await rule.load(world);
    if (rule.guard) rule.guard(runChecks);
    else runChecks();
  } catch (error) {
    errors.push(internalError(`rule ${rule.id} failed`, error));
  }
  return { reports, internalError: errors[0] };
}

const nameOfUnit = ({ label }: Unit): string => label;
const nameOfObject = ({ object, unit }: ObjectInUnit): string =>
  unit ? `${object.title} of ${unit.label}` : object.title;
const nameOfCluster = ({ name }: Cluster): string => `cluster ${name}`;
