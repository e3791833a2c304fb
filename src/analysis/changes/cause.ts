/** Finds the edited line that causes a difference between two renderings. */

import { differencesAt } from '../../kube/differences.ts';
import { type ChangedInput, isChartRender } from '../../model/chart.ts';
import type { Field } from '../../model/field.ts';
import { type KubeObject, referenceId } from '../../model/object.ts';
import { fileOf, isSamePlace, type Origin, rootOf } from '../../model/origin.ts';
import type { Unit, World } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import { editsIn, type FileEdit } from './edits.ts';
import { type Clues, WEIGHTS, type Weighed, weigh } from './evidence.ts';
import { type Pair, stableName } from './pairs.ts';

/** The likeliest cause in the work tree of a field's change, or `undefined` if nothing that the unit reads was edited. */
export const causeOf = async (world: World, units: Pair<Unit>, fields: Pair<Field>): Promise<Origin | undefined> =>
  (await editBehind(world, units, fields))?.at;

/** As `causeOf`, with the edit. `name` is that of the field's object. */
export async function editBehind(
  world: World,
  units: Pair<Unit>,
  fields: Pair<Field>,
  name?: string,
): Promise<Weighed | undefined> {
  const content = hashedContent(units, fields);
  if (content) return editBehind(world, units, content);
  const [before, after] = await Promise.all([placesOf(fields.before), placesOf(fields.after)]);
  const places = { before, after: [...changedVariables(units, fields.after), ...after] };
  const texts = { before: textOf(fields.before), after: textOf(fields.after) };
  return likeliest(world, { units, places, texts, name }, fields);
}

/** The edit that takes an object out of its unit. A chart can be switched by any value; elsewhere the edit must show it. */
export const causeOfRemoval = async (
  world: World,
  units: Pair<Unit>,
  object: KubeObject,
): Promise<Origin | undefined> => (await editRemoving(world, units, object))?.at;

export async function editRemoving(world: World, units: Pair<Unit>, object: KubeObject): Promise<FileEdit | undefined> {
  const isTemplated = ({ origin }: Field) => origin.kind === 'template';
  if (isTemplated(object) && !world.repository.kind(fileOf(object.origin))) return undefined;
  const clues = {
    units,
    places: { before: [object.origin], after: [] },
    texts: { before: '', after: '' },
    name: object.name,
  };
  const best = await likeliest(world, clues, {
    before: object.at('kind'),
    after: units.after.objects.find(isTemplated) ?? object,
  });
  const isShown = best && (isTemplated(object) || best.weight >= WEIGHTS.namesFile);
  return isShown ? best : deletingPatch(world, units.after, object);
}

/** For an object that is still written as it was: the edit that gives it another name or namespace, or drops the input that named it. */
export async function editRenaming(world: World, units: Pair<Unit>, object: KubeObject): Promise<FileEdit | undefined> {
  const isCopy = (other: KubeObject) =>
    other.kind === object.kind && (other.name === object.name || isSamePlace(other.origin, object.origin));
  const old = new Set(units.before.objects.filter(isCopy).map(referenceId));
  const successor = units.after.objects.find((other) => isCopy(other) && !old.has(referenceId(other)));
  for (const key of ['namespace', 'name']) {
    const before = object.at('metadata', key);
    const after = successor?.at('metadata', key) ?? causedBy(before, undefined);
    const edit = before.value !== after.value && (await editBehind(world, units, { before, after }, object.name));
    if (edit && edit.weight >= WEIGHTS.sameText) return edit;
  }
  return undefined;
}

function deletingPatch(world: World, unit: Unit, object: KubeObject): FileEdit | undefined {
  const edits = ownFiles(unit).flatMap((file) => editsIn(world, file));
  const holds = (field: Field, text: string) => JSON.stringify(field.value).includes(text);
  return edits.find(({ after }) => after && holds(after, '$patch') && holds(after, object.kind));
}

const textOf = (field: Field): string =>
  [...field.leaves()].map(([path, leaf]) => `${path.at(-1) ?? ''} ${leaf.text()}`).join('\n');

/** A name with a generator's hash changes because the content does. */
function hashedContent(units: Pair<Unit>, names: Pair<Field>): Pair<Field> | undefined {
  const generated = (unit: Unit, name: Field) =>
    unit.objects.find((object) => object.name === name.value && object.isHashed);
  const [before, after] = [generated(units.before, names.before), generated(units.after, names.after)];
  if (!before || !after || stableName(before) !== stableName(after)) return undefined;
  return ['data', 'binaryData'].flatMap((key) => differencesAt(before, after, key))[0];
}

/** The definitions of the Flux variables that a field holds, if their values are new. */
function changedVariables(units: Pair<Unit>, field: Field): Origin[] {
  const [before, after] = [units.before.rendering().substitution, units.after.rendering().substitution];
  if (!before || !after) return [];
  const text = textOf(field);
  return [...new Set(after.uses.map(({ name }) => name))].flatMap((name) => {
    const variable = after.variables.get(name);
    const isNew = variable && variable.value !== before.variables.get(name)?.value;
    return isNew && text.includes(variable.value) ? [variable.at.origin] : [];
  });
}

/** Where a field is written; for a chart's, the template line and the values that feed it. */
export async function placesOf({ origin, present }: Field): Promise<Origin[]> {
  const root = rootOf(origin);
  if (!present) return [];
  if (root.kind !== 'template') return [origin];
  const { at, related } = await root.render.trace(root.document, root.path);
  return [at, ...related.map((entry) => entry.at)];
}

const ownFiles = (unit: Unit): string[] => [...new Set([...unit.inputs, fileOf(unit.declaredAt)])];

const inheritedFiles = ({ parent }: Unit): string[] => (parent ? [...ownFiles(parent), ...inheritedFiles(parent)] : []);

/** If no edit wrote the field itself, a chart is rendered again to tell several apart. */
async function likeliest(world: World, clues: Clues, fields: Pair<Field>): Promise<Weighed | undefined> {
  const [best, rival] = ranked(world, clues);
  const input = best && rival && best.weight < WEIGHTS.wroteNew ? await changedInputOf(fields) : undefined;
  return input ? ranked(world, { ...clues, input })[0] : best;
}

async function changedInputOf(fields: Pair<Field>): Promise<ChangedInput | undefined> {
  const [before, after] = [rootOf(fields.before.origin), rootOf(fields.after.origin)];
  if (before.kind !== 'template' || after.kind !== 'template' || !isChartRender(before.render)) return undefined;
  return before.render.changedInput(after.render, before.document, before.path);
}

function ranked(world: World, clues: Clues): Weighed[] {
  const own = new Set(ownFiles(clues.units.after));
  const files = new Set([...clues.places.after.map(fileOf), ...own, ...inheritedFiles(clues.units.after)]);
  return [...files]
    .flatMap((file) => editsIn(world, file).map((edit) => weigh(edit, clues, own.has(file))))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);
}
