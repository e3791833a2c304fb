/** How well an edit explains a difference. */

import { dirname, isUnder, isYamlFile, resolvePath } from '../../base/path.ts';
import type { ChangedInput } from '../../model/chart.ts';
import type { Field } from '../../model/field.ts';
import { fileOf, type Origin, originId, rootOf } from '../../model/origin.ts';
import type { Unit } from '../../model/world.ts';
import type { FileEdit } from './edits.ts';
import type { Pair } from './pairs.ts';

/** What is known of a difference. */
export interface Clues {
  readonly units: Pair<Unit>;
  /** Where each side is written, the most telling place first. */
  readonly places: Pair<readonly Origin[]>;
  readonly texts: Pair<string>;
  /** The name of the object that differs. */
  readonly name?: string | undefined;
  /** What further renders of a chart have shown to be the cause. */
  readonly input?: ChangedInput;
}

export interface Weighed extends FileEdit {
  readonly weight: number;
}

/** Each kind of evidence outweighs all that come after it. */
export const WEIGHTS = {
  proven: 128,
  wroteNew: 64,
  wroteOld: 32,
  sameText: 16,
  namesFile: 8,
  chartVersion: 4,
  sameFile: 2,
  ownInput: 1,
  inNamedEntry: 0.5,
};

export function weigh(
  { before, after, at }: FileEdit,
  { units, places, texts, input, name }: Clues,
  isOwnInput: boolean,
): Weighed {
  const touched = (edited: Field | undefined, origins: readonly Origin[]) =>
    edited && origins.find((origin) => overlaps(edited.origin, origin));
  const written = touched(after, input ? [input.after, ...places.after] : places.after);
  const carrier = leafCarrying(after, texts.after, texts.before);
  const evidence: [weight: number, holds: unknown][] = [
    [
      WEIGHTS.proven,
      input && (touched(after, [input.after]) ?? touched(before, [input.before]) ?? isAllOf(fileOf(at), input.after)),
    ],
    [WEIGHTS.wroteNew, written],
    [WEIGHTS.wroteOld, touched(before, places.before)],
    [WEIGHTS.sameText, after ? carrier : leafCarrying(before, texts.before, texts.after)],
    [
      WEIGHTS.namesFile,
      leadsTo(after, places.after, units.after, units.before) ||
        leadsTo(before, places.before, units.before, units.after),
    ],
    [WEIGHTS.chartVersion, after && isNewChartVersion(after, units)],
    [WEIGHTS.sameFile, [...places.after, ...places.before].some((place) => fileOf(place) === fileOf(at))],
    [WEIGHTS.ownInput, isOwnInput],
  ];
  const weight = evidence.reduce((sum, [part, holds]) => (holds ? sum + part : sum), 0);
  const isNamed = weight > 0 && isInEntryFor(at, units.after, name);
  return {
    before,
    after,
    // A block that is new as a whole is shown at the part that matters.
    at: typeof after?.value === 'object' ? (written ?? carrier?.origin ?? at) : at,
    weight: isNamed ? weight + WEIGHTS.inNamedEntry : weight,
  };
}

/** One file often sets many apps alike. The entry that bears the name of the object or its unit is the one that counts. */
function isInEntryFor(at: Origin, unit: Unit, name: string | undefined): boolean {
  const root = rootOf(at);
  if (root.kind !== 'yaml') return false;
  const document = unit.cluster.world.repository.documentsOf(root.file)?.[root.document];
  const isName = (text: unknown) => text !== undefined && (text === name || text === unit.declaration?.name);
  return root.path.some(
    (key, depth) => isName(key) || isName(document?.at(...root.path.slice(0, depth + 1), 'name').value),
  );
}

const isAllOf = (file: string, origin: Origin): boolean =>
  origin.kind === 'text' && origin.end === 0 && origin.file === file;

/** One is the other, or lies inside it. */
export function overlaps(first: Origin, second: Origin): boolean {
  const [a, b] = [rootOf(first), rootOf(second)];
  if (a.kind === 'text' && b.kind === 'text') return a.file === b.file && a.start < b.end && b.start < a.end;
  const [idA, idB] = [`${originId(a)}\0`, `${originId(b)}\0`];
  return idA.startsWith(idB) || idB.startsWith(idA);
}

/** A scalar in `edited` with a word that only `text` holds. Helpers change punctuation, so that does not count. */
function leafCarrying(edited: Field | undefined, text: string, otherText: string): Field | undefined {
  if (!edited || !text) return undefined;
  const spaced = (value: string) =>
    ` ${value
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, ' ')
      .replace(/\bv(?=\d)/g, '')
      .trim()} `;
  const [wanted, other] = [spaced(text), spaced(otherText)];
  const carries = (word: string) => wanted.includes(spaced(word)) && !other.includes(spaced(word));
  return [...edited.leaves()].find(([, leaf]) =>
    leaf
      .text()
      ?.split(/[\s=,]+/)
      .some(carries),
  )?.[1];
}

/** `edited` holds a path, such as an entry of `resources`, by which only `unit` comes to read one of `places`. */
function leadsTo(edited: Field | undefined, places: readonly Origin[], unit: Unit, other: Unit): boolean {
  const isOnlyOwn = (file: string) => unit.inputs.includes(file) && !other.inputs.includes(file);
  const files = edited ? places.map(fileOf).filter(isOnlyOwn) : [];
  if (!edited || !files.length) return false;
  const bases = [dirname(fileOf(edited.origin)), '.', ...directoriesOf(unit)];
  const paths = [...edited.leaves()].flatMap(([, leaf]) =>
    bases.flatMap((base) => (leaf.string() && resolvePath(base, leaf.string() ?? '')) || []),
  );
  // A directory that is read at one revision only may include files from anywhere.
  const mayInclude = (path: string) =>
    !isYamlFile(path) && unit.inputs.some((file) => isUnder(file, path) && isOnlyOwn(file));
  return paths.some((path) => files.some((file) => isUnder(file, path)) || mayInclude(path));
}

/** The `components` of a Kustomization or an Application start from its path. */
const directoriesOf = (unit: Unit): string[] => unit.rendering().paths.flatMap(({ directory }) => directory ?? []);

function isNewChartVersion(edited: Field, { before, after }: Pair<Unit>): boolean {
  const versions = (unit: Unit) => unit.charts.map(({ version }) => version.replace(/^v/, ''));
  const text = edited.text()?.replace(/^v/, '') ?? '';
  return versions(after).includes(text) && !versions(before).includes(text);
}
