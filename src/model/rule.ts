import { groupBy, memoize } from '../base/collections.ts';
import type { DoubtLevels, ReportDoubt } from './doubt.ts';
import type { Field } from './field.ts';
import type { Level } from './level.ts';
import type { KubeObject } from './object.ts';
import type { Labelled, Origin } from './origin.ts';
import type { Cluster, DeployerName, Unit, UnitOf, World } from './world.ts';

/**
 * Handlebars templates, filled from a report's `data`. Each is one clause with no full stop.
 * `{{list names}}` joins an array, and `{{duration seconds}}` prints `5m30s`.
 */
export interface Message {
  /** What is wrong. It stands alone, since it may be all that is shown. */
  readonly problem: string;
  /** What will happen, and under which deployer. */
  readonly effect?: string;
  /** What to write instead. */
  readonly fix?: string;
}

export type Edit =
  /** The field may be absent: missing mappings are made, and an index past the end appends. */
  | { readonly set: Field; readonly to: unknown }
  | { readonly remove: Field }
  /** Puts quotes round a plain scalar as it is written. */
  | { readonly quote: Field }
  /** New text for a span, a key, or part of a scalar. With `was`, only if that is what the file has there. */
  | { readonly replace: Origin; readonly text: string; readonly was?: string }
  /** New text after a span or a scalar, which may be a template expression. */
  | { readonly after: Origin; readonly text: string };

export interface Fix {
  /** It has one right answer, and cannot delete or re-run anything. */
  readonly safe: boolean;
  /** It is made only if every unit that shares the object has the fault. That holds for any fix that is not safe. */
  readonly isExclusive?: boolean;
  readonly edits: readonly Edit[];
}

export type MessageData = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

/** What several reports of one rule come from, such that one edit or one setting mends them all. */
interface Cause<MessageId extends string = string> {
  /** Equal for the reports that are shown as one finding. */
  readonly key: string;
  /** The words of that finding, filled from the report's `data`. By default they are those of its first report. */
  readonly message?: MessageId;
  /** The line to edit, if it is not that of the first report. An ignore there, or on `object`, hides them all. */
  readonly at?: Field | Origin;
  readonly object?: KubeObject | undefined;
  /** How the finding lists this report. By default, by its object. */
  readonly label?: string;
}

export interface Report<MessageId extends string = string> {
  readonly message: MessageId;
  readonly data?: MessageData;
  /** The line to edit. */
  readonly at: Field | Origin;
  readonly unit?: Unit | undefined;
  readonly object?: KubeObject | undefined;
  /** What is at fault, if less than the object: one health check of several. */
  readonly subject?: Field | undefined;
  /** Where it differs from the rule's usual one. */
  readonly level?: Level | undefined;
  /** Where they differ from the rule's usual ones. */
  readonly doubts?: DoubtLevels | undefined;
  /** The doubts that it has besides those of its unit, cluster and object. */
  readonly restsOn?: readonly ReportDoubt[] | undefined;
  /** The name of what it takes to be absent. While a file behind a failure holds that name, the report is a note. */
  readonly absent?: string | undefined;
  /** An entry whose `at` is `undefined` is left out. */
  readonly related?: readonly Labelled<Field | Origin | undefined>[] | undefined;
  /** Other units that cannot go on while this fault stands. */
  readonly blocks?: readonly Unit[] | undefined;
  readonly fix?: Fix | undefined;
  /** A report that shares it with no other is shown as it is. */
  readonly cause?: Cause<MessageId> | undefined;
}

/**
 * Picks what a rule is called on. Without `& object`, TypeScript would put off inferring a call such as
 * `unitsOf('flux')` until it had already typed the rule's checks.
 */
export type Selector<Item> = ((world: World) => readonly Item[]) & object;

/** An object, with the unit that applies it. A manifest that only stands beside the roots has none. */
export interface ObjectInUnit<Owner = Unit | undefined> {
  readonly object: KubeObject;
  readonly unit: Owner;
}

/**
 * The engine walks the world, and a rule defines the narrowest of the four checks that serves it. If it defines
 * several, they run in the order in which they stand here. A check that throws loses only the rest of that one call.
 */
export interface Rule<
  MessageId extends string = string,
  Loaded = unknown,
  CheckedUnit extends Unit = Unit,
  CheckedObject extends ObjectInUnit = ObjectInUnit,
> {
  readonly id: string;
  readonly level: Level;
  /**
   * How far the doubts about a report's unit, cluster or object, and those that it `restsOn`, lower it. The checks of
   * units and objects are not called for a unit with a doubt that is `off`.
   */
  readonly doubts?: DoubtLevels;
  /**
   * Rules whose findings are consequences of this one's; `argo/*` names a group. A report hides one of the same unit,
   * at its level or below, unless the two name different objects or different subjects.
   */
  readonly supersedes?: readonly string[];
  /** It judges a change, so it runs only when `world.base` is there. */
  readonly needsBase?: boolean;
  /** It judges what became of the other rules' reports, so it runs after them. */
  readonly last?: boolean;
  readonly messages: Readonly<Record<MessageId, Message>>;
  /** Does what must be awaited before the checks, such as importing a CEL parser if this world needs one. */
  load?(world: World): Promise<Loaded>;
  /** Wraps all the checks of one run. A custom rule limits its time this way. */
  guard?(runChecks: () => void): void;

  /** The units that `checkUnit` is called on; by default, all. */
  readonly units?: Selector<CheckedUnit>;
  checkUnit?(unit: NoInfer<CheckedUnit>, world: World, loaded: Loaded): Reports<MessageId>;

  /** The objects that `checkObject` is called on; by default, those of all units. */
  readonly objects?: Selector<CheckedObject>;
  checkObject?(item: NoInfer<CheckedObject>, world: World, loaded: Loaded): Reports<MessageId>;

  checkCluster?(cluster: Cluster, world: World, loaded: Loaded): Reports<MessageId>;

  /** Called once, for a rule that compares units or revisions with each other. */
  checkWorld?(world: World, loaded: Loaded): Reports<MessageId>;
}

type Reports<MessageId extends string> = Iterable<Report<NoInfer<MessageId>>>;

/** Infers the ids of a rule's messages, and the types that its checks are given. */
export const defineRule = <
  MessageId extends string,
  Loaded,
  CheckedUnit extends Unit = Unit,
  CheckedObject extends ObjectInUnit = ObjectInUnit<Unit>,
>(
  rule: Rule<MessageId, Loaded, CheckedUnit, CheckedObject>,
): Rule<MessageId> => rule;

/** Selects the units of these deployers, or of all. */
export const unitsOf =
  <Name extends DeployerName = DeployerName>(...deployers: Name[]): Selector<UnitOf<Name>> =>
  (world) =>
    world.units(...deployers);

/** Selects every object of some units. */
export const objectsOf =
  <Owner extends Unit>(units: Selector<Owner>): Selector<ObjectInUnit<Owner>> =>
  (world) =>
    objectsInUnits(units(world)) as readonly ObjectInUnit<Owner>[];

/** Selects the objects of these kinds in all units. */
export const objectsOfKind =
  (group: string, ...kinds: string[]): Selector<ObjectInUnit<Unit>> =>
  (world) =>
    objectsByGroup(world.units())
      .get(group)
      ?.filter(({ object }) => kinds.includes(object.kind)) ?? [];

// A world gives the same array for the same deployers, so all rules share these lists.
const objectsInUnits = memoize((units: readonly Unit[]): readonly ObjectInUnit<Unit>[] => {
  const all: ObjectInUnit<Unit>[] = [];
  for (const unit of units) for (const object of unit.objects) all.push({ object, unit });
  return all;
});
const objectsByGroup = memoize((units: readonly Unit[]) =>
  groupBy(objectsInUnits(units), ({ object }) => object.group),
);
