import { getOrMake } from '../base/collections.ts';

/** Values whose key says all that they depend on, such as a chart that was downloaded. */
export class KeyedCache {
  /** How many builds have ended. */
  builds = 0;
  readonly #entries = new Map<string, { readonly value: unknown; usedIn: number }>();

  /** A promise that rejects is forgotten, so that cancelled work is done again. */
  get<T>(key: string, make: () => T): T {
    const entry = getOrMake(this.#entries, key, () => {
      const value = make();
      if (value instanceof Promise) value.catch(() => this.#entries.delete(key));
      return { value, usedIn: 0 };
    });
    entry.usedIn = this.builds;
    return entry.value as T;
  }

  /** `isKept` is given the last build that used a value. */
  keepOnly(isKept: (usedIn: number) => boolean): void {
    for (const [key, { usedIn }] of this.#entries) if (!isKept(usedIn)) this.#entries.delete(key);
  }
}
