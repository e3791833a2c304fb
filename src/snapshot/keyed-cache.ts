import { getOrMake } from '../base/collections.ts';

interface Entry {
  readonly value: unknown;
  usedIn: number;
  readonly release: (() => void) | undefined;
}

/** Values whose key says all that they depend on, such as what Helm printed for a digest of its input. */
export class KeyedCache {
  /** How many builds have ended. */
  builds = 0;
  readonly #entries = new Map<string, Entry>();
  readonly #expired = new Set<string>();

  /** A promise that rejects is forgotten, so that cancelled work is done again. `release` runs when a value is dropped. */
  get<T>(key: string, make: () => T, release?: (value: T) => void): T {
    const entry = getOrMake(this.#entries, key, () => {
      const value = make();
      if (value instanceof Promise) value.catch(() => this.#entries.delete(key));
      return { value, usedIn: 0, release: release && (() => release(value)) };
    });
    entry.usedIn = this.builds;
    return entry.value as T;
  }

  /** Drops a value when this build ends, because the next attempt may go better. */
  expire(key: string): void {
    this.#expired.add(key);
  }

  dropUnusedSince(build: number): void {
    for (const [key, { usedIn, release }] of this.#entries) {
      if (!this.#expired.delete(key) && usedIn >= build) continue;
      this.#entries.delete(key);
      release?.();
    }
  }
}
