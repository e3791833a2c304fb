/** Keeps a tree small. Most of the time that it takes to run one goes to fetching its parts from memory. */
import { BoundedMap, getOrMake } from '../../../base/collections.ts';

const NONE: readonly never[] = [];
const names = new BoundedMap<string, string>(10_000);
const chains = new BoundedMap<string, readonly string[]>(10_000);

/** An array that has grown by `push` has room for sixteen more items. */
export const fitted = <T>(items: readonly T[]): readonly T[] => (items.length ? items.slice() : NONE);

/** V8 keeps one copy of each name of a property, and compares such names without reading them. */
export const sharedName = (name: string): string =>
  getOrMake(names, name, () => Object.keys({ [name]: true })[0] as string);

/** The keys in `.a.b`. */
export const sharedKeys = (chain: string): readonly string[] =>
  chain ? getOrMake(chains, chain, () => chain.slice(1).split('.').map(sharedName)) : NONE;
