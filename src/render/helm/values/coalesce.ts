/** Lays values over the defaults of a chart and its subcharts, as Helm's `coalesce.go` does. */
import { getOrMake } from '../../../base/collections.ts';
import { type Field, isMapping, type Mapping, typeName } from '../../../model/field.ts';
import { buildFailure, Failure } from '../../../model/rendered.ts';
import { causedBy, withEntries } from '../../../model/write.ts';
import type { HelmMajor } from '../request.ts';
import { type Entry, entryOf, isNull, Table } from './table.ts';

const MAX_STEPS = 3_000_000;
const MAX_DEPTH = 1000;

/** A chart as coalescing sees it. */
export interface Defaults {
  /** The key of its values within its parent's. */
  readonly key: string;
  readonly values: Field;
  readonly subcharts: readonly Defaults[];
}

/** In Helm's words, to `merge` keeps every null, and to `coalesce` lets a null remove a default. */
type Mode = 'merge' | 'coalesce';

export const tooManyValues = (at: Field): Failure =>
  new Failure('unreadable', 'the values of this chart and its subcharts multiply beyond the limit of 3,000,000', at);

export class Coalescer {
  readonly helm: HelmMajor;
  #steps = 0;

  constructor(helm: HelmMajor) {
    this.helm = helm;
  }

  /** Follows `CoalesceValues` and `MergeValues`. Throws a `Failure` if a subchart's values are not a mapping. */
  chart(chart: Defaults, values: Field, mode: Mode): Field {
    const table = new Table(isMapping(values.value) ? values : causedBy(values, {}));
    this.#chart(chart, table, mode);
    return this.toField(table);
  }

  toField(table: Table): Field {
    return table.toField((each, depth) => this.#spend(each, depth));
  }

  /** Adds to `strong` what only `weak` has. Follows `coalesceTablesFullKey`. */
  tables(strong: Table, weak: Table, mode: Mode, depth = 0): void {
    if (strong.isCopyOf(weak) && (mode === 'merge' || withoutNulls(weak.home) === weak.home)) return;
    this.#spend(weak, depth);
    const { entries } = strong;
    for (const [key, fallback] of weak.entries) {
      const given = entries.get(key);
      if (!given) entries.set(key, fallback);
      else if (given instanceof Table && fallback instanceof Table) this.tables(given, fallback, mode, depth + 1);
      else if (mode === 'coalesce' && isNull(given) && (this.helm === 3 || !isNull(fallback))) entries.delete(key);
    }
    if (this.helm === 4 && mode === 'merge')
      for (const [key, given] of entries) if (isNull(given)) weak.entries.set(key, given);
    strong.home = weak.home;
  }

  #chart(chart: Defaults, table: Table, mode: Mode): void {
    this.#defaults(chart, table, mode);
    for (const subchart of chart.subcharts) {
      const own = subchartTable(table, subchart);
      this.#globals(own, table);
      this.#chart(subchart, own, mode);
    }
  }

  /** Follows `coalesceValues`. */
  #defaults({ values, subcharts }: Defaults, table: Table, mode: Mode): void {
    const { entries } = table;
    for (const [key, written] of values.entries()) {
      const given = entries.get(key);
      if (isNull(given) && mode === 'coalesce') entries.delete(key);
      if (given && !(given instanceof Table)) continue;
      // The nulls in a subchart's values wait for that subchart's defaults.
      const inner = given && subcharts.some((subchart) => subchart.key === key) ? 'merge' : mode;
      const fallback = this.#fallback(written, inner);
      if (!given && fallback) entries.set(key, fallback);
      else if (given && fallback instanceof Table) this.tables(given, fallback, inner);
    }
    table.home = values;
    this.#spend(table, 0);
  }

  /** Helm 4 drops the nulls of the defaults, where Helm 3 hands them to the templates. */
  #fallback(field: Field, mode: Mode): Entry | undefined {
    if (this.helm === 3 || mode === 'merge') return entryOf(field);
    return field.present ? entryOf(withoutNulls(field)) : undefined;
  }

  /** Follows `coalesceGlobals`, which copies only the first level of each of the parent's globals. */
  #globals(subchart: Table, parent: Table): void {
    const shared = parent.entries.get('global') ?? new Table(causedBy(parent.home.at('global'), {}));
    if (!(shared instanceof Table)) return;
    const own = getOrMake(subchart.entries, 'global', () => new Table(shared.home, new Map()));
    if (!(own instanceof Table)) return;
    this.#spend(shared, 0);
    for (const [key, entry] of shared.entries) {
      const old = own.entries.get(key);
      if (entry instanceof Table && (!old || old instanceof Table)) {
        const copy = new Table(entry.home, new Map(entry.entries));
        if (old) this.tables(copy, old, 'merge');
        own.entries.set(key, copy);
      } else if (!(entry instanceof Table || old instanceof Table)) own.entries.set(key, entry);
    }
  }

  #spend(table: Table, depth: number): void {
    this.#steps += table.entries.size + 1;
    if (this.#steps > MAX_STEPS || depth > MAX_DEPTH) throw tooManyValues(table.home);
  }
}

function subchartTable({ entries }: Table, { key, values }: Defaults): Table {
  const given = entries.get(key);
  if (given instanceof Table) return given;
  // A variable that could not be resolved may well be a mapping.
  if (given && !given.unknown)
    throw buildFailure(
      `${key} holds the values of a subchart, so it must be a mapping, but it is ${typeName(given.value)}`,
      given,
    );
  const table = new Table(causedBy(values, {}));
  entries.set(key, table);
  return table;
}

const cleaned = new WeakMap<Mapping, unknown>();

/** Follows `cleanNilValues`, which leaves lists alone. It gives the same field if there is no null. */
function withoutNulls(field: Field): Field {
  if (!isMapping(field.value)) return field;
  const value = getOrMake(cleaned, field.value, () => {
    const changes = field.entries().flatMap(([key, child]) => {
      const kept = child.present ? withoutNulls(child) : causedBy(child, undefined);
      return kept === child ? [] : [[key, kept] as const];
    });
    return changes.length ? withEntries(field, changes).value : field.value;
  });
  return value === field.value ? field : field.withValue(value);
}
