/** The edited lines that cause the change of an object. */
import { cachePer, uniqueBy } from '../../base/collections.ts';
import { basename, isDownloadedPath } from '../../base/path.ts';
import { isChartRender } from '../../model/chart.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { fileOf, isSamePlace, type Origin, originId } from '../../model/origin.ts';
import type { Unit, World } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import { editBehind, editRemoving, editRenaming } from '../changes/cause.ts';
import { chartMovesOf } from '../changes/chart-moves.ts';
import { isEditedAt } from '../changes/edited-places.ts';
import { editsIn, type FileEdit } from '../changes/edits.ts';
import type { Pair } from '../changes/pairs.ts';
import { uninstallingKeyOf } from '../changes/uninstalled.ts';
import type { Side, UnitPair } from '../changes/unit-pairs.ts';
import type { FieldDifference } from './fields.ts';
import type { ObjectPair } from './objects.ts';

/** A place at the head, or at the base if the edit removes it. */
export interface Cause {
  readonly at: Origin;
  readonly side: Side;
}

/** Tracing a field weighs every edit, and in a chart it renders again. Past these limits a change is shown without its lines. */
const MAX_TRACED = { inObject: 8, inChart: 60 };
const MAX_WEIGHED_EDITS = 300_000;

export class Causes {
  readonly #world: World;
  readonly #tracedIn = new Map<Unit, number>();
  #weighed = 0;

  constructor(world: World) {
    this.#world = world;
  }

  async of({ before, after, units }: ObjectPair, fields: readonly FieldDifference[]): Promise<Cause[]> {
    const causes: (Cause | undefined)[] = [];
    if (before && after) {
      const both = before.unit && after.unit && { before: before.unit, after: after.unit };
      for (const field of fields.slice(0, MAX_TRACED.inObject))
        causes.push(both ? await this.#ofField(both, field, after.object) : this.#ofWritten(field));
    } else if (after) causes.push(await this.#ofAddition(units, after.object));
    else if (before) causes.push(await this.#ofRemoval(units, before.object));
    const own = causes.filter((cause) => cause !== undefined).filter(({ at }) => !isDownloadedPath(fileOf(at)));
    return uniqueBy(own, ({ at, side }) => `${side} ${originId(at)}`);
  }

  #ofWritten(field: Pair<Field>): Cause | undefined {
    const side = field.after.value === undefined ? 'before' : 'after';
    return this.#ifEdited(field[side].origin, side);
  }

  async #ofField(units: Pair<Unit>, field: Pair<Field>, { name }: KubeObject): Promise<Cause | undefined> {
    const side = field.after.value === undefined ? 'before' : 'after';
    const { origin } = field[side];
    if (origin.kind === 'yaml' && editedPlaces(this.#world, origin.file)[side].has(originId(origin)))
      return { at: origin, side };
    const edit = this.#mayTrace(units.after, field.after) && (await editBehind(this.#world, units, field, name));
    if (!edit) return undefined;
    const at = await dependencyBehind(this.#world, units, edit, field);
    return at ? { at, side: 'after' } : lineOf(edit);
  }

  async #ofAddition(units: UnitPair | undefined, object: KubeObject): Promise<Cause | undefined> {
    const kind = object.at('kind');
    const { before, after } = units ?? {};
    const written = object.origin.kind === 'template' ? undefined : this.#ifNew(object);
    if (written || !after) return written;
    if (!before) return this.#ofUnit(units, 'after');
    const switched = this.#mayTrace(after, kind) ? await switchOf(object, before) : undefined;
    return (
      (switched && this.#ifEdited(switched, 'after')) ??
      this.#ofField({ before, after }, { before: causedBy(kind, undefined), after: kind }, object)
    );
  }

  async #ofRemoval(units: UnitPair | undefined, object: KubeObject): Promise<Cause | undefined> {
    const { before, after } = units ?? {};
    const written =
      this.#ifEdited(object.at('kind').origin, 'before') ??
      this.#ifEdited(object.at('metadata', 'name').origin, 'before');
    if (!before) return written;
    if (!after) return (await this.#ofUnit(units, 'before')) ?? written;
    if (!this.#mayTrace(after, object)) return written;
    const edit = await editRemoving(this.#world, { before, after }, object);
    const cause = edit ?? (written ? undefined : await editRenaming(this.#world, { before, after }, object));
    return cause ? lineOf(cause) : written;
  }

  /** All that a unit applies comes and goes with its declaration. */
  async #ofUnit(units: UnitPair | undefined, side: Side): Promise<Cause | undefined> {
    const unit = units?.[side];
    if (!units || !unit) return undefined;
    const { generatedBy, generatedFrom } = unit.rendering();
    const parents = units.parents(side);
    if (generatedBy || !parents || !unit.declaration) {
      const key = side === 'before' && uninstallingKeyOf(this.#world, unit);
      const places = [...generatedFrom.map(({ at }) => at), unit.declaredAt];
      const causes = [key && this.#ifEdited(key.origin, 'after'), ...places.map((at) => this.#ifEdited(at, side))];
      return causes.find(Boolean) || (generatedBy ? undefined : soleEditIn(this.#world, fileOf(unit.declaredAt)));
    }
    return side === 'after' ? this.#ofAddition(parents, unit.declaration) : this.#ofRemoval(parents, unit.declaration);
  }

  #ifNew(object: KubeObject): Cause | undefined {
    const { after } = editedPlaces(this.#world, fileOf(object.origin));
    return after.has(originId(object.origin)) ? { at: object.at('kind').origin, side: 'after' } : undefined;
  }

  #ifEdited(at: Origin, side: Side): Cause | undefined {
    return !isDownloadedPath(fileOf(at)) && isEditedAt(this.#world, at, side) ? { at, side } : undefined;
  }

  #mayTrace(unit: Unit, { origin }: Field): boolean {
    const traced = this.#tracedIn.get(unit) ?? 0;
    if (origin.kind === 'template') this.#tracedIn.set(unit, traced + 1);
    if (this.#weighed > MAX_WEIGHED_EDITS || (origin.kind === 'template' && traced >= MAX_TRACED.inChart)) return false;
    this.#weighed += editCount(this.#world, unit);
    return true;
  }
}

/** A finding must point into the head, at the key that held what is gone. A diff can show the very line. */
const lineOf = ({ before, after, at }: FileEdit): Cause =>
  before && !after ? { at: before.origin, side: 'before' } : { at, side: 'after' };

/** A `count` or a `condition` switches a release, and leaves its own lines as they are. */
function soleEditIn(world: World, file: string): Cause | undefined {
  const edits = editsIn(world, file);
  // A line that changes is one edit that removes it and one that adds it.
  const written = edits.filter(({ after }) => after);
  const [edit, ...others] = written.length && edits.length <= 2 ? written : edits;
  return edit && !others.length ? lineOf(edit) : undefined;
}

const placesByFile = cachePer<World, string, Pair<ReadonlySet<string>>>();

/** The places in a file at which a value was edited. */
const editedPlaces = (world: World, file: string): Pair<ReadonlySet<string>> =>
  placesByFile(world, file, () => {
    const edits = editsIn(world, file);
    return {
      before: new Set(edits.flatMap(({ before, after }) => (before && !after ? originId(before.origin) : []))),
      after: new Set(edits.flatMap(({ after }) => (after ? originId(after.origin) : []))),
    };
  });

const countsByUnit = cachePer<World, Unit, number>();

/** The edits that may reach a unit. */
const editCount = (world: World, unit: Unit): number =>
  countsByUnit(world, unit, () =>
    unit.inputs.reduce(
      (sum, file) => sum + editsIn(world, file).length,
      unit.parent ? editCount(world, unit.parent) : 0,
    ),
  );

/** A chart's own version is raised with that of a dependency, and explains only the fields that show it. */
async function dependencyBehind(
  world: World,
  units: Pair<Unit>,
  edit: FileEdit,
  { after }: Pair<Field>,
): Promise<Origin | undefined> {
  if (basename(fileOf(edit.at)) !== 'Chart.yaml') return undefined;
  const moves = await chartMovesOf(world, units);
  const own = moves.find(({ pin, at }) => pin?.isOwn && at && isSamePlace(at, edit.at));
  if (!own?.to || after.text()?.includes(own.to)) return undefined;
  const others = moves.filter(({ pin }) => pin && !pin.isOwn);
  return (
    others.find(({ name }) => fileOf(after.origin).includes(name)) ?? (others.length === 1 ? others[0] : undefined)
  )?.at;
}

/** The value or file that makes a chart write an object. It is found as the one whose undoing takes the object away. */
async function switchOf({ origin }: KubeObject, before: Unit): Promise<Origin | undefined> {
  const old = before.objects.find((object) => object.origin.kind === 'template')?.origin;
  if (origin.kind !== 'template' || old?.kind !== 'template' || !isChartRender(origin.render)) return undefined;
  return (await origin.render.changedInput(old.render, origin.document, ['kind']))?.before;
}
