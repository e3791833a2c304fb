/** Where a value is set: in the defaults of its charts, and by its release. */
import { memoize, uniqueBy } from '../../base/collections.ts';
import { type Field, isMapping } from '../../model/field.ts';
import { type Key, originId, type Path } from '../../model/origin.ts';
import { causedBy } from '../../model/write.ts';
import { effectiveValues, type Member } from '../../render/helm/chart/members.ts';
import { EACH } from '../../render/helm/reads/paths.ts';
import type { Release } from '../../render/helm/release/release.ts';
import { layersReadBy, mergeLayers } from '../../render/helm/values/merge.ts';
import type { FileSpan, View } from '../assistant.ts';
import { spansOf } from '../places.ts';
import { editedAt, isTemplated } from './handed-on.ts';
import { type ChartValue, holdersOf, spellingsOf } from './releases.ts';

/** A value that a parent chart wrote has to be traced through that chart's output. */
const MAX_TRACED = 20;

const defaultsOfMembers = memoize((members: readonly Member[]) =>
  effectiveValues(members, causedBy((members[0] as Member).chart.defaults, {})),
);

/** The defaults of a release's chart, over those of its subcharts. */
export const allDefaultsOf = ({ members }: Release): Field => defaultsOfMembers(members);

/** The value under the name by which it has its default, if it has one. */
export const withDefault = (value: ChartValue): ChartValue | undefined =>
  spellingsOf(value).find(({ release, keys }) => allDefaultsOf(release).at(...keys).value !== undefined);

/** In each `values.yaml` that sets it, strongest first. */
export const defaultsOf = (value: ChartValue): Field[] =>
  spellingsOf(value)
    .flatMap(holdersOf)
    .flatMap(({ member, keys }) => (keys.length ? fieldsAt(member.chart.defaults, keys) : []));

const layersOf = memoize(({ request, helm }: Release): readonly Field[] =>
  layersReadBy(helm, request.values)
    .map((layer) => mergeLayers([layer], request.at))
    .reverse(),
);

/** What the release sets that counts, strongest first. Mappings merge, so there may be several. */
export function overridesOf(value: ChartValue): Field[] {
  const { release } = value;
  const counting = spellingsOf(value).filter(({ keys }) => fieldsAt(release.values, keys).length);
  const all = counting.flatMap(({ keys }) => layersOf(release).flatMap((layer) => fieldsAt(layer, keys)));
  const [first] = counting;
  if (!first || all.every(({ value }) => isMapping(value))) return all;
  return fieldsAt(release.values, first.keys);
}

/** Those that are written, even as null. `EACH` goes to every entry. */
export function fieldsAt(root: Field, keys: Path): Field[] {
  const below = (field: Field, key: Key) =>
    key === EACH ? [...field.items(), ...field.entries().map(([, entry]) => entry)] : [field.at(key)];
  return keys
    .reduce((fields, key) => fields.flatMap((field) => below(field, key)), [root])
    .filter(({ value }) => value !== undefined);
}

/** The keys of the first fields that an editor can open. */
export function placesOfFields(view: View, fields: readonly Field[]): Promise<FileSpan[]> {
  const distinct = uniqueBy(fields, ({ origin }) => originId(origin));
  const written = distinct.filter(({ origin }) => !isTemplated(origin));
  const templated = distinct.filter(({ origin }) => isTemplated(origin)).slice(0, MAX_TRACED);
  return spansOf(view, [...written, ...templated].map(editedAt));
}
