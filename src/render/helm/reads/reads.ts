/** Answers whether a chart can read a value. */
import { startsWith } from '../../../model/field-path.ts';
import type { Key, Origin, Path } from '../../../model/origin.ts';
import type { Place, Source } from '../../gotemplate/syntax/tree.ts';
import type { ChartFile } from '../chart/file.ts';
import type { Chart } from '../chart/load.ts';
import { fileOfSource } from '../engine/parse.ts';
import { EACH, type Marks, type Use, type ValuePath } from './paths.ts';

interface Layout {
  readonly chart: Chart;
  readonly top: ValuePath;
  /** Where the values of each chart are, those of missing dependencies too. */
  readonly scopes: readonly Path[];
  /** The paths that a `Chart.yaml` names. */
  readonly declared: ReadonlyMap<ValuePath, Origin>;
  /** A dependency is missing. */
  readonly isPartial: boolean;
  readonly uses: Marks['uses'];
}

/** How a chart comes to one value. */
export interface Reach {
  readonly keys: Path;
  /** The paths in its templates that stand for this value. */
  readonly paths: readonly ValuePath[];
  /** Something above it is read whole, and so is all of it. */
  readonly isCovered: boolean;
}

export const isReached = ({ paths, isCovered }: Reach): boolean => isCovered || paths.length > 0;

/** Only the paths that spell out most of the keys. `index .Values $name` fits any key, but is seldom meant for it. */
export function closest(reach: Reach): Reach {
  const wildcardsIn = ({ keys }: ValuePath) => keys.filter((key) => key === EACH).length;
  const fewest = Math.min(...reach.paths.map(wildcardsIn));
  return { ...reach, paths: reach.paths.filter((path) => wildcardsIn(path) === fewest) };
}

export class Reads {
  readonly #layout: Layout;
  readonly #marks: Marks;

  constructor(layout: Layout, marks: Marks) {
    this.#layout = layout;
    this.#marks = marks;
  }

  withMarks(marks: Marks): Reads {
    return new Reads(this.#layout, marks);
  }

  at(keys: Path): Reach {
    return keys.reduce((reach, key) => this.below(reach, key), this.#top);
  }

  has(keys: Path): boolean {
    return isReached(this.at(keys));
  }

  /** As `has`, but not for a value that is only taken to be read because a dependency is out of view. */
  isSureOf(keys: Path): boolean {
    const { paths, isCovered } = this.at(keys);
    return paths.length > 0 || (isCovered && !this.#layout.isPartial);
  }

  /** Whether all that is in a value may be used, as by printing it. */
  isWhole({ paths }: Reach): boolean {
    return paths.some((path) => this.#marks.whole.has(path));
  }

  get #top(): Reach {
    return { keys: [], paths: [this.#layout.top], isCovered: false };
  }

  /** Helm copies a chart's `global` into each chart below it, so any of those may read it. */
  below(reach: Reach, key: Key): Reach {
    if (key !== 'global' || !this.isScope(reach.keys)) return this.#step(reach, key);
    const copies = this.#layout.scopes
      .filter((scope) => startsWith(scope, reach.keys))
      .map((scope) => [...scope, key].reduce((outer, inner) => this.#step(outer, inner), this.#top));
    return {
      keys: [...reach.keys, key],
      paths: [...new Set(copies.flatMap(({ paths }) => paths))],
      isCovered: copies.some(({ isCovered }) => isCovered),
    };
  }

  #step(reach: Reach, key: Key): Reach {
    const { named, whole } = this.#marks;
    const paths: ValuePath[] = [];
    let { isCovered } = reach;
    for (const path of reach.paths) {
      isCovered ||= whole.get(path)?.has(String(key)) === false;
      for (const child of [path.children.get(String(key)), path.children.get(EACH)])
        if (child && named.has(child)) paths.push(child);
    }
    return { keys: [...reach.keys, key], paths, isCovered };
  }

  /** Whether the values of a chart start here. */
  isScope(keys: Path): boolean {
    return this.#layout.scopes.some((scope) => scope.length === keys.length && startsWith(scope, keys));
  }

  /** The keys that the chart spells out below a value. */
  keysBelow({ paths }: Reach): string[] {
    const keys = new Set<string>();
    for (const { children } of paths)
      for (const [key, child] of children) if (key !== EACH && this.#marks.named.has(child)) keys.add(key);
    return [...keys];
  }

  /** Where the chart spells out the last key of a value, if it does. */
  placeOf(reach: Reach): Origin | undefined {
    const place = this.firstLookUp(reach);
    return this.declarationOf(reach) ?? (place && this.fileOf(place.source)?.at(place));
  }

  /** Where a `Chart.yaml` names a value, as in a `condition`. */
  declarationOf({ paths }: Reach): Origin | undefined {
    return paths.map((path) => this.#layout.declared.get(path)).find(Boolean);
  }

  fileOf(source: Source): ChartFile | undefined {
    return fileOfSource(this.#layout.chart, source);
  }

  firstLookUp({ paths }: Reach): Place | undefined {
    return paths.map((path) => (path.keys.at(-1) === EACH ? undefined : this.#marks.named.get(path))).find(Boolean);
  }

  /** What the chart's templates do with a value, and where. */
  usesOf({ paths }: Reach): [Place, Use][] {
    return paths.flatMap((path) => [...(this.#layout.uses.get(path) ?? [])]);
  }
}
