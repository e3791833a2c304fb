/**
 * kustomize puts one YAML node in all the places where it creates a label, and overwrites a node in place. So a later
 * label, merge patch or replacement that changes it in `metadata` alone also changes the selector. Entries that share a
 * node have the very same origin, which the resource's history lists.
 */
import { type Field, isMapping } from '../../model/field.ts';
import type { Origin, Path } from '../../model/origin.ts';
import { causedBy, mapStrings, setIn } from '../../model/write.ts';
import type { Resource } from './resource.ts';
import { directiveOf } from './strategic-merge.ts';

/** The scalars that one step overwrites in a resource. Of two values for one node, the last wins. */
export class Overwrites {
  readonly #shared: readonly Origin[];
  readonly #values = new Map<Origin, Field>();

  constructor({ history }: Resource) {
    this.#shared = history.sharedLabels ?? [];
  }

  /** What to write in place of `old`. A shared node stays until `spread`. */
  write(old: Field, value: Field): Field {
    // An origin of its own, so that two places which get one value do not seem to share it.
    const copy = causedBy({ ...value.origin }, value.value);
    if (!this.#shared.includes(old.origin)) return copy;
    this.#values.set(old.origin, copy);
    return old;
  }

  /** Gives each shared node its new value, in all its places. */
  spread(resource: Resource): Resource {
    if (!this.#values.size) return resource;
    const content = mapStrings(resource.object, (_text, { origin }) => this.#values.get(origin));
    return sharing(resource.with(content), [...this.#values.values()]);
  }
}

export const sharing = (resource: Resource, labels: readonly Field[]): Resource =>
  resource.noting({ sharedLabels: [...(resource.history.sharedLabels ?? []), ...labels.map(({ origin }) => origin)] });

/** `after` is what a merge patch made of `before`, as if no node were shared. */
export function withSharedLabelsPatched(before: Resource, after: Resource, patch: Field): Resource {
  const shared = before.history.sharedLabels;
  if (!shared) return after;
  const overwrites = new Overwrites(before);
  let content: Field = after.object;
  for (const path of scalarsSetBy(patch, [])) {
    const old = before.object.at(...path);
    if (shared.includes(old.origin)) content = setIn(content, path, overwrites.write(old, content.at(...path)));
  }
  return overwrites.spread(after.with(content));
}

/** In the order in which kustomize sets them. A list or mapping that is replaced has new nodes. */
function scalarsSetBy(patch: Field, path: Path): Path[] {
  if (typeof patch.value !== 'object') return [path];
  if (!isMapping(patch.value) || (directiveOf(patch) ?? 'merge') !== 'merge') return [];
  return Object.keys(patch.value)
    .sort()
    .flatMap((key) => scalarsSetBy(patch.at(key), [...path, key]));
}
