/** Finds the path that was probably meant by a key that a chart never reads. */
import { compareText, uniqueBy } from '../../../base/collections.ts';
import type { MeantPath } from '../../../model/chart.ts';
import { type Field, isMapping } from '../../../model/field.ts';
import { startsWith } from '../../../model/field-path.ts';
import type { Origin, Path } from '../../../model/origin.ts';
import { GUESSES } from '../../../tools/guesses.ts';
import type { Member } from '../chart/members.ts';
import { spellPath } from '../values/merge.ts';
import { isRespelling, isRewording } from './likeness.ts';
import { isReached, type Reads } from './reads.ts';

const MAX_PATHS = 5;

/** A chart with its values, as a key in one file or flag meets them. */
export interface Setting {
  readonly reads: Reads;
  readonly members: readonly Member[];
  /** Those of the chart and its subcharts. */
  readonly defaults: Field;
  readonly effective: Field;
  /** The file or flag that holds the key. */
  readonly source: Field;
}

/**
 * The paths of the likeliest kind of slip at which the value would change something, sorted. There are none if it would
 * change nothing at any, and the answer is `undefined` if no path is near. `isStrict`
 * leaves out the looser guesses.
 */
export function meantBy(keys: Path, field: Field, setting: Setting, isStrict: boolean): MeantPath[] | undefined {
  // `helm create` leaves such keys, which then move with the block around them.
  if (field.value === '' && GUESSES.commonValueKey.test(String(keys.at(-1)))) return undefined;
  const search = new Search(keys, field, setting);
  let isNear = false;
  for (const guesses of search.guesses(isStrict)) {
    const paths = uniqueBy(guesses, spellPath).flatMap((path) => search.spelled(path) ?? []);
    const meant = paths.filter((path) => search.wouldChange(path.keys));
    if (meant.length)
      return meant
        .map(({ keys: path, at }) => ({ path: spellPath(path), at }))
        .sort((a, b) => compareText(a.path, b.path))
        .slice(0, MAX_PATHS);
    isNear ||= paths.some((path) => setting.source.at(...path.keys).value === undefined);
  }
  return isNear ? [] : undefined;
}

class Search {
  readonly #keys: Path;
  readonly #key: string;
  readonly #parent: Path;
  readonly #field: Field;
  readonly #setting: Setting;

  constructor(keys: Path, field: Field, setting: Setting) {
    this.#keys = keys;
    this.#key = String(keys.at(-1));
    this.#parent = keys.slice(0, -1);
    this.#field = field;
    this.#setting = setting;
  }

  *guesses(isStrict: boolean): Generator<Path[]> {
    if (this.#key.includes('.')) yield [[...this.#parent, ...this.#key.split('.')]];
    // Two levels are the wrong way round, as in `operator.resources` for `resources.operator`.
    yield this.#parent.slice(-1).map((key) => [...this.#parent.slice(0, -1), this.#key, key]);
    yield [...this.#levelAdded(), ...this.#levelRemoved(), ...this.#siblings(isRespelling), ...this.#aliased()];
    if (isStrict) return;
    yield this.#otherParent();
    yield this.#siblings(isRewording);
  }

  /** The path, if the chart spells it out for a value of this shape. A dotted key also fits any free map. */
  spelled(keys: Path): { keys: Path; at: Origin } | undefined {
    const parent = keys.slice(0, -1);
    const isFree = this.#key.includes('.') && isMapping(this.#setting.defaults.at(...parent).value);
    const at = this.#placeOf(keys) ?? (isFree && this.#setting.reads.has(keys) ? this.#placeOf(parent) : undefined);
    return at && this.#fitsShape(keys) ? { keys, at } : undefined;
  }

  wouldChange(path: Path): boolean {
    const { reads, effective, source } = this.#setting;
    return [...this.#field.leaves(path)].some(
      ([keys, { value }]) =>
        reads.has(keys) && source.at(...keys).value === undefined && effective.at(...keys).value !== value,
    );
  }

  /** The defaults are the better place to show. */
  #placeOf(path: Path): Origin | undefined {
    const { reads, defaults } = this.#setting;
    const [reach, preset] = [reads.at(path), defaults.at(...path)];
    if (!isReached(reach)) return undefined;
    return path.length && preset.value !== undefined ? preset.keyOrigin : reads.placeOf(reach);
  }

  #fitsShape(path: Path): boolean {
    const shapeOf = ({ value }: Field) => (isMapping(value) ? 'map' : Array.isArray(value) ? 'list' : 'scalar');
    const preset = this.#setting.defaults.at(...path);
    if (preset.present) return preset.value === '' || shapeOf(preset) === shapeOf(this.#field);
    return shapeOf(this.#field) === 'map' || !this.#keysUnder(path).length;
  }

  #keysUnder(path: Path): string[] {
    const { reads, defaults } = this.#setting;
    const { value } = defaults.at(...path);
    return [...new Set([...(isMapping(value) ? Object.keys(value) : []), ...reads.keysBelow(reads.at(path))])];
  }

  #levelAdded(): Path[] {
    return this.#keys.flatMap((next, at) => {
      const above = this.#keys.slice(0, at);
      const takes = (key: string) => String(next).includes('.') || this.#keysUnder([...above, key]).includes(`${next}`);
      return this.#keysUnder(above).flatMap((key) => (takes(key) ? [this.#keys.toSpliced(at, 0, key)] : []));
    });
  }

  /** Leaving out the last key moves its entries up. At the top, that is tried only for the name of the chart. */
  #levelRemoved(): Path[] {
    const movesUp = this.#parent.length
      ? this.#field.entries().some(([key]) => this.#placeOf([...this.#parent, key]))
      : this.#key === this.#setting.members[0]?.chart.name && isMapping(this.#field.value);
    return [...this.#parent.map((_, at) => this.#keys.toSpliced(at, 1)), ...(movesUp ? [this.#parent] : [])];
  }

  #siblings(isAlike: (a: string, b: string) => boolean): Path[] {
    return this.#keysUnder(this.#parent).flatMap((key) => (isAlike(key, this.#key) ? [[...this.#parent, key]] : []));
  }

  /** A dependency's alias for its name. */
  #aliased(): Path[] {
    return this.#setting.members.flatMap(({ scope, chart, parent }) =>
      parent && startsWith(this.#keys, [...parent.scope, chart.name])
        ? [[...scope, ...this.#keys.slice(scope.length)]]
        : [],
    );
  }

  /** A key that several parents have, such as `enabled`, says nothing of where it belongs. */
  #otherParent(): Path[] {
    const at = this.#parent.length - 1;
    if (typeof this.#parent[at] !== 'string' || GUESSES.commonValueKey.test(this.#key)) return [];
    const paths = this.#keysUnder(this.#keys.slice(0, at)).map((key) => this.#keys.with(at, key));
    const spelled = paths.filter((path) => this.#placeOf(path));
    return spelled.length === 1 ? spelled : [];
  }
}
