/** The paths of values that a chart knows: from its defaults, its templates and its dependencies. */

import { compareText, getOrMake, memoize, uniqueBy } from '../../../base/collections.ts';
import { editDistance } from '../../../base/spelling.ts';
import { type Field, isMapping } from '../../../model/field.ts';
import type { Origin } from '../../../model/origin.ts';
import type { Chart } from '../chart/load.ts';
import { keyOfDependency, type Member, membersOf } from '../chart/members.ts';
import { definedBy, enclosing } from '../templates/actions.ts';
import { valuePathsIn } from '../templates/references.ts';
import { runnableFiles } from '../templates/search.ts';

export type Keys = readonly string[];

interface Node {
  readonly children: Map<string, Node>;
  /** Where the chart spells it out. */
  readonly at: Origin;
  /** A template reads it whole, so any key below it may count. */
  isOpen: boolean;
}

interface Spelled {
  readonly keys: Keys;
  readonly at: Origin;
}

class KnownValues {
  readonly #root: Node;
  readonly #members: readonly Member[];

  constructor(chart: Chart) {
    this.#root = { children: new Map(), at: chart.metadata.origin, isOpen: false };
    this.#members = membersOf(chart);
    // Defaults go first, since they are the better place to show.
    for (const member of this.#members) this.#addDefaults(member.scope, member.chart.defaults);
    for (const member of this.#members) this.#addDependencies(member);
    for (const member of this.#members) this.#addReferences(member);
  }

  knows(keys: Keys): boolean {
    let node = this.#root;
    for (const key of this.#shared(keys)) {
      const child = node.children.get(key);
      if (!child) return node.isOpen;
      if (child.isOpen) return true;
      node = child;
    }
    return true;
  }

  /** The paths that the chart spells out and that are one change away from that of `field`, sorted. */
  near(keys: Keys, field: Field): Spelled[] {
    const found = [
      ...this.#levelAdded(keys),
      ...this.#levelRemoved(keys, field),
      ...this.#respelled(keys),
      ...this.#otherDependency(keys),
    ];
    const spelled = found.flatMap((candidate) => {
      const node = this.#find(candidate);
      return node ? [{ keys: candidate, at: node.at }] : [];
    });
    const nameOf = (candidate: Spelled) => candidate.keys.join('.');
    return uniqueBy(spelled, nameOf).sort((a, b) => compareText(nameOf(a), nameOf(b)));
  }

  #levelAdded(keys: Keys): Keys[] {
    return keys.flatMap((_, index) =>
      this.#keysUnder(keys.slice(0, index)).map((key) => keys.toSpliced(index, 0, key)),
    );
  }

  /**
   * The paths with one key left out. Leaving out the last key moves its entries up a level; at the top, that is tried
   * only if the key is the name of the chart.
   */
  #levelRemoved(keys: Keys, field: Field): Keys[] {
    const parent = keys.slice(0, -1);
    const movesUp = parent.length
      ? field.entries().some(([key]) => this.#find([...parent, key]))
      : keys[0] === this.#members[0]?.chart.name;
    return [
      ...parent.map((_, index) => keys.toSpliced(index, 1)),
      ...(movesUp && isMapping(field.value) ? [parent] : []),
    ];
  }

  #respelled(keys: Keys): Keys[] {
    const written = keys.at(-1)?.toLowerCase() ?? '';
    const isNear = (key: string) =>
      key === written ||
      (Math.max(key.length, written.length) >= 5 &&
        Math.abs(key.length - written.length) <= 2 &&
        editDistance(key, written) <= 2);
    return this.#keysUnder(keys.slice(0, -1))
      .filter((key) => isNear(key.toLowerCase()))
      .map((key) => keys.with(-1, key));
  }

  #otherDependency(keys: Keys): Keys[] {
    return this.#members.flatMap(({ scope, chart, parent }) => {
      const index = scope.length - 1;
      if (!parent?.scope.every((key, level) => key === keys[level]) || index >= keys.length) return [];
      const isSibling = this.#members.some((other) => other.parent === parent && other.scope[index] === keys[index]);
      return isSibling || keys[index] === chart.name ? [keys.with(index, scope[index] ?? '')] : [];
    });
  }

  #keysUnder(keys: Keys): string[] {
    return [...(this.#find(keys)?.children.keys() ?? [])];
  }

  #find(keys: Keys): Node | undefined {
    return this.#shared(keys).reduce<Node | undefined>((node, key) => node?.children.get(key), this.#root);
  }

  /** `global` is one mapping, under whichever chart it is written. */
  #shared(keys: Keys): Keys {
    const index = keys.indexOf('global');
    const isShared =
      index > 0 && this.#members.some(({ scope }) => scope.join('\0') === keys.slice(0, index).join('\0'));
    return isShared ? keys.slice(index) : keys;
  }

  #add(keys: Keys, at: Origin, isOpen = false): void {
    const node = this.#shared(keys).reduce(
      (parent, key) => getOrMake(parent.children, key, () => ({ children: new Map(), at, isOpen: false })),
      this.#root,
    );
    node.isOpen ||= isOpen;
  }

  #addDefaults(keys: Keys, defaults: Field): void {
    for (const [key, field] of defaults.entries()) {
      this.#add([...keys, key], field.keyOrigin);
      this.#addDefaults([...keys, key], field);
    }
  }

  #addDependencies({ scope, chart, entry }: Member): void {
    this.#add(scope, (entry?.at('alias').ifPresent() ?? (entry ?? chart.metadata).at('name')).origin);
    for (const dependency of chart.dependencies) {
      const add = (keys: Keys, field: Field) => this.#add(keys, field.origin, true);
      const condition = dependency.at('condition');
      for (const path of condition.string()?.split(',') ?? []) add([...scope, ...path.trim().split('.')], condition);
      for (const tag of dependency.at('tags').items()) add(['tags', tag.text() ?? ''], tag);
      for (const item of dependency.at('import-values').items()) {
        const child = item.at('child').string() ?? `exports.${item.text()}`;
        add([...scope, keyOfDependency(dependency), ...child.split('.')], item);
        const parent = item.at('parent').string()?.split('.').filter(Boolean);
        if (parent?.length) add([...scope, ...parent], item);
      }
    }
  }

  /** Any chart may call a helper, with its own values. */
  #addReferences({ scope, chart }: Member): void {
    for (const file of runnableFiles(chart).filter(({ bytes }) => bytes.includes('.Values'))) {
      for (const action of file.actions) {
        const references = valuePathsIn(action);
        const scopes =
          references.length && enclosing(action).some(definedBy)
            ? this.#members.map((member) => member.scope)
            : [scope];
        for (const reference of references)
          for (const outer of scopes) this.#add([...outer, ...reference.path], file.at(reference), true);
      }
    }
  }
}

export const knownValuesOf = memoize((chart: Chart) => new KnownValues(chart));
