/** Finds the values that a declaration gives to a chart or a build, and that end up in a Secret. */
import { declaredChildrenOf } from '../../analysis/changes/losses.ts';
import type { ObjectPair, PlacedObject } from '../../analysis/diff/objects.ts';
import { fieldsAt } from '../../analysis/needs/mention.ts';
import { groupBy, memoize } from '../../base/collections.ts';
import { fromBase64, toBase64 } from '../../base/text.ts';
import { type Field, isMapping } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Key } from '../../model/origin.ts';
import type { Cluster, Unit } from '../../model/world.ts';
import { tryParse } from '../../yaml/try-parse.ts';

/** Under these, a declaration gives values. */
const INPUT_KEYS: readonly Key[] = ['values', 'valuesObject', 'parameters', 'substitute', 'inputs', 'elements'];
/** A shorter text is in a Secret's value by chance. */
const SHORTEST_PART = 4;

export interface SecretInputs {
  /** To hide in this object. */
  readonly own: readonly string[];
  /** Those of them that change, or that a Secret gives. They are hidden wherever they turn up. */
  readonly spreading: readonly string[];
}

export function secretInputsOf({ before, after }: ObjectPair): SecretInputs {
  const [olds, news] = [before, after].map((side) => (side ? inputsOf(side) : new Map<string, Input>())) as [
    Inputs,
    Inputs,
  ];
  // A chart that fails on one side writes no Secret there, so a place that is secret on either side is on both.
  const places = [...olds, ...news].flatMap(([place, { isSecret }]) => (isSecret ? place : []));
  const textsAt = (place: string) => [...new Set([olds, news].flatMap((inputs) => inputs.get(place)?.text ?? []))];
  const changes = (place: string) => olds.get(place)?.text !== news.get(place)?.text;
  const hidden = places.filter((place) => !place.endsWith(KEY) || (before && after && changes(place)));
  return {
    own: hidden.flatMap(textsAt),
    spreading: [...hidden.filter(changes).flatMap(textsAt), ...[before, after].flatMap(givenBySecrets)],
  };
}

interface Input {
  readonly text: string;
  readonly isSecret: boolean;
}

/** By their place in the object. */
type Inputs = Map<string, Input>;

/** Ends the place of a mapping's key. Only a key that changes is taken for a secret, since most name settings. */
const KEY = '\0key';

function inputsOf(placed: PlacedObject): Inputs {
  const { object, cluster } = placed;
  const units = object.is('', 'ConfigMap') ? readersOf(cluster, object) : declaredChildrenOf(cluster, object);
  const values = units.flatMap((unit) => secretValuesBelow(unit));
  if (!units.length) return new Map();
  const names = new Set(
    units.flatMap(({ name, objects }) => [name, ...objects.flatMap((each) => [each.name, each.namespace])]),
  );
  const isSecret = (text: string) => !names.has(text) && values.some((value) => holds(value, text));
  const given = object.is('', 'ConfigMap') ? scalarsIn(object.at('data').value, '') : scalarsGivenBy(object.value, '');
  return new Map(given.map(([place, text]) => [place, { text, isSecret: isSecret(text) }]));
}

export const holds = (value: string, text: string): boolean =>
  text !== '' &&
  text !== 'true' &&
  text !== 'false' &&
  (value === text || (text.length >= SHORTEST_PART && (value.includes(text) || value.includes(toBase64(text)))));

type Scalar = [place: string, text: string];

const scalarsGivenBy = (value: unknown, place: string): Scalar[] =>
  Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, child]) =>
    (INPUT_KEYS.includes(key) ? scalarsIn : scalarsGivenBy)(child, `${place}\0${key}`),
  );

/** A text may be a file of values itself. YAML's aliases could make that endless, so each part is read once. */
function scalarsIn(value: unknown, place: string, seen = new Set<unknown>()): Scalar[] {
  if (value === null || value === undefined || seen.has(value)) return [];
  if (typeof value === 'object') {
    seen.add(value);
    return Object.entries(value).flatMap(([key, child]): Scalar[] => [
      ...(isMapping(value) ? [[`${place}\0${key}${KEY}`, key] satisfies Scalar] : []),
      ...scalarsIn(child, `${place}\0${key}`, seen),
    ]);
  }
  const text = String(value).trim();
  const [parsed] = text.includes(': ') ? (tryParse(String(value)) ?? []) : [];
  const parts = isMapping(parsed)
    ? scalarsIn(parsed, `${place}\0`, seen)
    : text.split('\n').map((line, index): Scalar => [`${place}\0${index}`, line.trim()]);
  return [[place, text], ...parts];
}

const sourcesOf = ({ declaration }: Unit): Field[] =>
  declaration
    ? [
        ...fieldsAt(declaration, 'spec', 'valuesFrom', '*'),
        ...fieldsAt(declaration, 'spec', 'postBuild', 'substituteFrom', '*'),
      ]
    : [];

const readersByName = memoize(({ units }: Cluster) =>
  groupBy(
    units.flatMap((unit) => sourcesOf(unit).map((source) => ({ unit, name: source.at('name').text() }))),
    ({ name }) => name,
  ),
);

const readersOf = (cluster: Cluster, { name }: KubeObject): Unit[] =>
  (readersByName(cluster).get(name) ?? []).map(({ unit }) => unit);

/** The values in the Secrets from which the object's unit takes values or variables. */
const givenBySecrets = (placed: PlacedObject | undefined): string[] => (placed?.unit ? givenTo(placed.unit) : []);

export const givenTo = memoize((unit: Unit): string[] => {
  const names = sourcesOf(unit).flatMap((source) =>
    source.at('kind').value === 'Secret' ? source.at('name').text() : [],
  );
  const secrets = names.length ? unit.cluster.all('', 'Secret').filter(({ name }) => names.includes(name)) : [];
  const scalars = secrets.flatMap((secret) => [...dataOf(secret).values()]).flatMap((text) => scalarsIn(text, ''));
  return scalars.flatMap(([place, text]) => (place.endsWith(KEY) ? [] : text));
});

const childrenIn = memoize(({ units }: Cluster) => groupBy(units, ({ parent }) => parent));

/** The values of the Secrets that a unit, or one below it, renders. Each is there as JSON would read it too. */
export const secretValuesBelow: (unit: Unit) => string[] = memoize((unit: Unit) => [
  ...unit.objects
    .filter((object) => object.is('', 'Secret'))
    .flatMap((secret) => [...dataOf(secret).values()])
    .flatMap((value) => [...new Set([value, unescaped(value)])]),
  ...(childrenIn(unit.cluster).get(unit) ?? []).flatMap(secretValuesBelow),
]);

export const unescaped = (text: string): string =>
  text.replace(/\\(?:u[\da-f]{4}|["\\nt])/g, (sequence) => JSON.parse(`"${sequence}"`));

export function dataOf(secret: KubeObject | undefined): Map<string, string> {
  const under = (key: string, decode: (text: string) => string) =>
    (secret?.at(key).entries() ?? []).map(([name, field]) => [name, decode(field.text() ?? '').trim()] as const);
  return new Map([...under('data', fromBase64), ...under('stringData', String)]);
}

/** Whether the value under a key of this object is one that it gives. */
export const givesValues = (holder: Field, key: Key): boolean =>
  INPUT_KEYS.includes(key) || (key === 'data' && holder.at('kind').value === 'ConfigMap');
