/** What a value is for, its default, and what it finally is in each release. */
import { groupBy } from '../../base/collections.ts';
import type { Span } from '../../base/span.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { Field } from '../../model/field.ts';
import { originId } from '../../model/origin.ts';
import type { Unit } from '../../model/world.ts';
import { keyOfDependency } from '../../render/helm/chart/members.ts';
import type { Hover, Paragraph, Phrase, View } from '../assistant.ts';
import { unitNames } from '../unit-names.ts';
import { explanationOf, isInCollection, nameOf, type Shown, show, shownDefault, withBlock } from './describe.ts';
import { type ChartValue, ownerOf, valueIdOf } from './releases.ts';
import { defaultsOf, overridesOf, placesOfFields } from './settings.ts';

const MAX_SUBJECTS = 3;
const MAX_GROUPS = 6;
const MAX_UNCHANGED_GROUPS = 2;
const MAX_LINKS = 3;

type Group = readonly [ChartValue, ...ChartValue[]];

export async function hoverOn(view: View, about: Span, values: readonly ChartValue[]): Promise<Hover | undefined> {
  const named = values.filter(({ keys }) => keys.length);
  const subjects = [...groupBy(named, valueIdOf).values()];
  const paragraphs: Paragraph[] = [];
  for (const subject of subjects.slice(0, MAX_SUBJECTS)) paragraphs.push(...(await describe(view, subject)));
  const rest = subjects.length - MAX_SUBJECTS;
  if (rest > 0) paragraphs.push([`It also stands for ${rest} more ${rest === 1 ? 'value' : 'values'}.`]);
  return paragraphs.length ? { about, paragraphs } : undefined;
}

async function describe(view: View, values: Group): Promise<Paragraph[]> {
  const [value] = values;
  const { chart } = value.release;
  const explanation = explanationOf(view, value);
  const units = values.map(({ unit }) => unit);
  const fallback = shownDefault(view, value, units);
  const links = await linksTo(view, defaultsOf(value).slice(0, 1));
  const body = [
    ...(explanation ? [[explanation]] : []),
    ...(fallback ? withBlock(['Default: ', fallback.phrase, ...links], fallback) : []),
    ...(isInCollection(value) || value.isAside ? [] : await outcomes(view, values, units)),
  ];
  const title = [{ code: nameOf(value.keys) }, ` of chart ${chart.name} ${chart.metadata.at('version').text()}`];
  const unseen = unseenDependencyOf(value);
  if (unseen) title.push(`, whose dependency ${unseen} cannot be seen`);
  else if (!fallback && !isInCollection(value)) title.push(', which has no default for it');
  return body.length || !isInCollection(value) ? [title, ...body] : [];
}

/** It may have defaults of its own for the value. */
function unseenDependencyOf(value: ChartValue): string | undefined {
  const { member, keys } = ownerOf(value);
  const entry = [...member.chart.missing.keys()].find((each) => keyOfDependency(each) === keys[0]);
  return entry?.at('name').text();
}

/** Releases that get the value from the same lines are named together. Those that override it come first. */
async function outcomes(view: View, values: Group, units: readonly Unit[]): Promise<Paragraph[]> {
  const all = values.map((value) => ({ value, overrides: overridesOf(value), shown: finalOf(view, value, units) }));
  // A chart that is linted on its own is no release, so it is named only for a values file of its own.
  const told = all.filter(({ value, overrides }) => overrides.length || !value.release.request.open);
  const idOf = ({ value, overrides, shown }: (typeof all)[number]) =>
    JSON.stringify([shown, overrides.map(({ origin }) => originId(origin)), isPartlyUnseen(value)]);
  const groups = [...groupBy(told, idOf).values()];
  const kept = groups.filter(([{ overrides }]) => !overrides.length);
  const changed = groups.filter(([{ overrides }]) => overrides.length);
  const paragraphs: Paragraph[] = [];
  for (const group of [...changed.slice(0, MAX_GROUPS), ...kept.slice(0, MAX_UNCHANGED_GROUPS)]) {
    const [{ value, overrides, shown }] = group;
    const names = unitNames(
      view,
      group.map((each) => each.value),
    );
    const caveat = isPartlyUnseen(value) ? ', unless values that cannot be seen set it' : '';
    const source = overrides.length ? await linksTo(view, overrides) : [];
    const sentence = [`${names}: `, shown.phrase, ...source, caveat];
    paragraphs.push(...(overrides.length ? withBlock(sentence, shown) : [sentence]));
  }
  const rest = [...changed.slice(MAX_GROUPS), ...kept.slice(MAX_UNCHANGED_GROUPS)].flat().length;
  return rest ? [...paragraphs, [`And ${rest} more ${rest === 1 ? 'release' : 'releases'}.`]] : paragraphs;
}

const isPartlyUnseen = ({ release, unit }: ChartValue): boolean =>
  release.request.valuesUnseen === true || hasDoubt(unit, 'values-unseen');

function finalOf(view: View, value: ChartValue, units: readonly Unit[]): Shown {
  const { release, keys } = value;
  if (release.effective.at(...keys).value !== undefined) return show(view, release.effective, value, units);
  if (overridesOf(value)[0]?.value === null) return { phrase: 'removed by null' };
  const { member } = ownerOf(value);
  return { phrase: release.enabled.includes(member) ? 'not set' : `subchart ${member.chart.name} is switched off` };
}

async function linksTo(view: View, fields: readonly Field[]): Promise<Phrase[]> {
  const places = await placesOfFields(view, fields.slice(0, MAX_LINKS));
  return places.flatMap((place, at) => [at ? ' and ' : ', set at ', place]);
}
