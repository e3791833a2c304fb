import { type Field, isMapping } from '../../../model/field.ts';
import { causedBy, withEntries } from '../../../model/write.ts';

export type Entry = Table | Field;

/**
 * A map that is changed in place, over a field that never is. Helm puts one map in several places and then writes to
 * it, so that a subchart's globals can reach its parent; only shared maps give the same values. A level is copied when
 * it is first looked into, and so most of a chart's defaults never are.
 */
export class Table {
  /** The mapping whose origin this one has. */
  home: Field;
  #entries: Map<string, Entry> | undefined;

  constructor(home: Field, entries?: Map<string, Entry>) {
    this.home = home;
    this.#entries = entries;
  }

  get entries(): Map<string, Entry> {
    if (this.#entries) return this.#entries;
    this.#entries = new Map();
    for (const [key, field] of this.home.entries())
      if (field.value !== undefined) this.#entries.set(key, entryOf(field));
    return this.#entries;
  }

  /** Nothing has looked into it, so it still equals `home`. */
  get isUntouched(): boolean {
    return !this.#entries;
  }

  isCopyOf(other: Table): boolean {
    return this.isUntouched && other.isUntouched && this.home.value === other.home.value;
  }

  /** Follows Helm's `Values.Table`. */
  below(path: readonly string[]): Table | undefined {
    let entry: Entry | undefined = this;
    for (const key of path) entry = entry instanceof Table ? entry.entries.get(key) : undefined;
    return entry instanceof Table ? entry : undefined;
  }

  /** `visit` is told of each table that has to be walked. */
  toField(visit: (table: Table, depth: number) => void, depth = 0): Field {
    const { home } = this;
    const entries = this.#entries;
    if (!entries) return home;
    visit(this, depth);
    const before = home.value as Record<string, unknown>;
    const changes: [string, Field][] = [];
    for (const key of Object.keys(before))
      if (!entries.has(key)) changes.push([key, causedBy(home.at(key), undefined)]);
    for (const [key, entry] of entries) {
      const field = entry instanceof Table ? entry.toField(visit, depth + 1) : entry;
      if (field.value !== before[key] || !field.standsAt(home, key)) changes.push([key, field]);
    }
    return changes.length ? withEntries(home, changes) : home;
  }
}

export const entryOf = (field: Field): Entry => (isMapping(field.value) ? new Table(field) : field);

export const isNull = (entry: Entry | undefined): entry is Field =>
  entry !== undefined && !(entry instanceof Table) && entry.value === null;
