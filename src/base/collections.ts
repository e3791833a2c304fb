interface Store<K, V> {
  get(key: K): V | undefined;
  has(key: K): boolean;
  set(key: K, value: V): unknown;
}

/** The value under `key`, made and stored if there is none. */
export function getOrMake<K, V>(store: Store<K, V>, key: K, make: () => V): V {
  const known = store.get(key);
  if (known !== undefined || store.has(key)) return known as V;
  const made = make();
  store.set(key, made);
  return made;
}

/** As `getOrMake`, but a promise that rejects is forgotten, so that cancelled work is done again when it is next asked for. */
export function getOrStart<K, V>(
  store: Store<K, Promise<V>> & { delete(key: K): unknown },
  key: K,
  start: () => Promise<V>,
): Promise<V> {
  return getOrMake(store, key, () => {
    const work = start();
    work.catch(() => store.delete(key));
    return work;
  });
}

/** Computes once for each object, and forgets when the object goes. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const store = new WeakMap<K, V>();
  // This is `getOrMake` spelt out, since it is called for each object by many rules.
  return (key) => {
    const known = store.get(key);
    if (known !== undefined || store.has(key)) return known as V;
    const made = compute(key);
    store.set(key, made);
    return made;
  };
}

export function memoizeAsync<K extends object, V>(compute: (key: K) => Promise<V>): (key: K) => Promise<V> {
  const store = new WeakMap<K, Promise<V>>();
  return (key) => getOrStart(store, key, () => compute(key));
}

/** Keeps what is made for each key of an owner, such as a cluster, and forgets when the owner goes. */
export function cachePer<Owner extends object, K, V>(): (owner: Owner, key: K, make: () => V) => V {
  const storeOf = memoize((_: Owner) => new Map<K, V>());
  return (owner, key, make) => getOrMake(storeOf(owner), key, make);
}

/** A store for `getOrMake` that starts again when it is full, for keys that users choose. */
export class BoundedMap<K, V> extends Map<K, V> {
  readonly #limit: number;

  constructor(limit: number) {
    super();
    this.#limit = limit;
  }

  override set(key: K, value: V): this {
    if (this.size >= this.#limit) this.clear();
    return super.set(key, value);
  }
}

/** Computes once for each text, as long as there are no more than a repository usually has. */
export function memoizeText<V>(compute: (text: string) => V): (text: string) => V {
  const store = new BoundedMap<string, V>(2000);
  return (text) => store.get(text) ?? getOrMake(store, text, () => compute(text));
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** As the method of arrays, which is several times slower in Node 20. It is for passes over all units or objects. */
export function flatMap<T, R>(items: Iterable<T>, listOf: (item: T) => readonly R[] | undefined): R[] {
  const all: R[] = [];
  for (const item of items) {
    const list = listOf(item);
    if (list) for (let index = 0; index < list.length; index++) all.push(list[index] as R);
  }
  return all;
}

/** The first item of each key. */
export const uniqueBy = <T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] =>
  [...groupBy(items, keyOf).values()].map(([first]) => first);

/** By code unit, so that the order is the same in every locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
