import { getOrMake } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import { fileOf } from '../../model/origin.ts';
import { buildFailure } from '../../model/rendered.ts';
import type { Resource } from './resource.ts';

const MAX_OBJECTS = 100_000;

/** Gives the resource itself, another to take its place, or `undefined` to delete it. */
type Change = (resource: Resource) => Resource | undefined;

/** The resources of one build, in order. They are indexed by name, so that a patch costs the same in any build. */
export class ResourceList {
  readonly #slots: (Resource | undefined)[] = [];
  #ids: Map<string, Resource> | undefined = new Map();
  #slotsByName: Map<string, Set<number>> | undefined;

  get all(): Resource[] {
    return this.#slots.filter((resource) => resource !== undefined);
  }

  /** `entry` is the line that brings them in. */
  add(resources: readonly Resource[], entry: Field): void {
    if (this.#slots.length + resources.length > MAX_OBJECTS) {
      throw buildFailure('the build has more than the limit of 100,000 objects', entry);
    }
    const ids = this.checkUnique(entry);
    for (const resource of resources) {
      const twin = ids.get(resource.id);
      if (twin)
        throw buildFailure(`${resource.object.title} is in the build twice: ${sourcesOf(twin, resource)}`, entry);
      ids.set(resource.id, resource);
      this.#index(resource, this.#slots.push(resource) - 1);
    }
  }

  /** Those that have or had this name, or all if there is none. */
  named(name: string | undefined): Resource[] {
    return this.#slotsOf(name).flatMap((slot) => this.#slots[slot] ?? []);
  }

  /** Changes the resources that `named` gives. */
  update(change: Change, name?: string): void {
    for (const slot of this.#slotsOf(name)) {
      const before = this.#slots[slot];
      const after = before && change(before);
      if (after === before) continue;
      this.#slots[slot] = after;
      if (after?.id !== before?.id) this.#ids = undefined;
      if (after) this.#index(after, slot);
    }
  }

  /** Throws a `Failure` at `cause` if a change gave two resources one identity. */
  checkUnique(cause: Field): Map<string, Resource> {
    if (this.#ids) return this.#ids;
    const ids = new Map<string, Resource>();
    for (const resource of this.all) {
      const twin = ids.get(resource.id);
      if (twin) throw buildFailure(`two objects become ${resource.object.title}: ${sourcesOf(twin, resource)}`, cause);
      ids.set(resource.id, resource);
    }
    this.#ids = ids;
    return ids;
  }

  #slotsOf(name: string | undefined): number[] {
    if (name === undefined) return [...this.#slots.keys()];
    if (!this.#slotsByName) {
      this.#slotsByName = new Map();
      for (const [slot, resource] of this.#slots.entries()) if (resource) this.#index(resource, slot);
    }
    return [...(this.#slotsByName.get(name) ?? [])];
  }

  #index(resource: Resource, slot: number): void {
    if (!this.#slotsByName) return;
    for (const { name } of resource.identities) getOrMake(this.#slotsByName, name, () => new Set<number>()).add(slot);
  }
}

function sourcesOf(first: Resource, second: Resource): string {
  const [one, other] = [fileOf(first.object.origin), fileOf(second.object.origin)];
  return one === other ? `both come from ${one}` : `one comes from ${one} and one from ${other}`;
}
