/** What a failure elsewhere in the repository may be hiding. */

import { cachePer } from '../base/collections.ts';
import type { Cluster } from '../model/world.ts';
import { hasEntryPoint } from './flux/lookup.ts';

const known = cachePer<Cluster, string, readonly string[]>();

/** The files behind a failure that hold `name` as a whole word, and that could be deployed to this cluster. */
export const hiddenFilesNaming = (cluster: Cluster, name: string): readonly string[] =>
  known(cluster, name, () => {
    const { world } = cluster;
    // Without an entry point, nothing shows which roots share a cluster.
    const files = hasEntryPoint(cluster)
      ? cluster.units.flatMap((unit) => (unit.failures.length ? [...world.filesBehind(unit)] : []))
      : [...world.behindFailures];
    const word = new RegExp(`(?<![\\w.-])${name.replace(/\W/g, '.')}(?![\\w.-])`);
    return files.filter((file) => word.test(world.repository.textOf(file) ?? ''));
  });
