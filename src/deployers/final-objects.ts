/** Keys for the last step from a build to a unit's objects, whose result is kept in `context.memory`. */

import { memoize, uniqueBy } from '../base/collections.ts';
import { type KubeObject, kindId } from '../model/object.ts';
import { originId } from '../model/origin.ts';
import type { Cluster } from '../model/world.ts';

/** Each unit has copies of its own, since a cluster tells who applies an object by its identity. */
export const ownerKey = (cluster: Cluster, declaration: KubeObject): string =>
  [cluster.name, declaration.title, originId(declaration.origin)].join('\0');

/** What a cluster knows so far of which of these objects have a namespace. */
export const scopesKey = (cluster: Cluster, objects: readonly KubeObject[]): string =>
  oneOfEachKind(objects)
    .map(({ group, kind }) => cluster.scopeOf(group, kind))
    .join();

const oneOfEachKind = memoize((objects: readonly KubeObject[]) => uniqueBy(objects, kindId));
