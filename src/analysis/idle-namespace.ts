import { memoize } from '../base/collections.ts';
import { isSlip } from '../base/spelling.ts';
import { containsWords } from '../base/words.ts';
import type { KubeObject } from '../model/object.ts';
import type { Cluster } from '../model/world.ts';

const usedIn = memoize((cluster: Cluster) => {
  const contents = cluster.objects.filter((object) => !object.is('', 'Namespace'));
  return new Set([
    ...contents.map(({ namespace }) => namespace),
    ...cluster.units.map((unit) => unit.target().namespace),
  ]);
});

/** The Namespace among `objects` that was probably made for what goes to `wanted`, and into which nothing goes. */
export function idleNamespaceFor(
  wanted: string,
  objects: readonly KubeObject[],
  cluster: Cluster,
): KubeObject | undefined {
  const made = objects.filter((object) => object.is('', 'Namespace') && !object.at('metadata', 'name').unknown);
  const isAkin = (name: string) => isSlip(name, wanted) || containsWords(name, wanted) || containsWords(wanted, name);
  return made.find(({ name }) => (made.length === 1 || isAkin(name)) && !usedIn(cluster).has(name));
}
