import type { LoadOptions } from 'js-yaml';
import { isMapping, type Mapping } from '../model/field.ts';

/**
 * In the YAML library of kubectl and Helm, `<<` overwrites the keys that stand before it, against the specification.
 * This listener does the same to each mapping that js-yaml has read.
 */
export function lateMerger(): NonNullable<LoadOptions['listener']> {
  const open: unknown[][] = [[]];
  return (event, { result }) => {
    if (event === 'open') return void open.push([]);
    const children = open.pop() ?? [];
    open.at(-1)?.push(result);
    if (children.lastIndexOf('<<') > 0 && isMapping(result)) replay(result, children);
  };
}

/** `children` are the keys and values of the mapping, in turn. Only keys that it already has are written. */
function replay(mapping: Record<string, unknown>, children: readonly unknown[]): void {
  // Between braces a key may lack its value, and then the turns are not known.
  for (let at = 0; children.length % 2 === 0 && at < children.length; at += 2) {
    const [key, value] = [String(children[at]), children[at + 1]];
    const merged: Mapping[] = key === '<<' ? [value].flat().filter(isMapping) : [];
    const entries = merged.length ? merged.toReversed().flatMap(Object.entries) : [[key, value] as const];
    for (const [name, entry] of entries) if (Object.hasOwn(mapping, name)) mapping[name] = entry;
  }
}
