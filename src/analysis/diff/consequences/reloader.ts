/** Stakater's Reloader, which restarts a workload when a ConfigMap or Secret changes. */

import { memoize } from '../../../base/collections.ts';
import { containersOf } from '../../../kube/pods.ts';
import type { KubeObject } from '../../../model/object.ts';
import type { Cluster } from '../../../model/world.ts';
import type { OwnedObject } from '../../changes/pairs.ts';

const DOMAIN = 'reloader.stakater.com';

/** The text of the settings of each Reloader in view: a chart's values, or a container. */
const installationsIn = memoize((cluster: Cluster): string[] => {
  const isReloader = (name: string) => /(^|[-/])reloader($|[-:@])/.test(name) && !name.includes('config-reloader');
  const charts = cluster.units
    .map((unit) => unit.rendering())
    .filter(({ releaseNames, unseenChartNames }) => [...releaseNames, ...unseenChartNames].some(isReloader));
  const containers = cluster
    .all('apps', 'Deployment')
    .flatMap(containersOf)
    .filter((container) => container.at('image').string()?.includes('stakater/reloader'));
  return [...charts.map(({ inlineValues }) => inlineValues), containers].flatMap((fields) =>
    fields.length ? JSON.stringify(fields.map(({ value }) => value)) : [],
  );
});

export const runsReloader = (cluster: Cluster): boolean => installationsIn(cluster).length > 0;

const reloadsAll = (cluster: Cluster): boolean =>
  installationsIn(cluster).some((settings) =>
    /autoReloadAll\W+(value\W+)?true|--auto-reload-all(=true)?"/.test(settings),
  );

/** Follows Reloader's `ShouldReload`. `isRead` says whether the workload's pods name `source`. */
export async function isReloaded({ unit, object }: OwnedObject, source: KubeObject, isRead: boolean): Promise<boolean> {
  const type = source.kind.toLowerCase();
  const keys = [`${type}.${DOMAIN}/reload`, `${DOMAIN}/search`, `${DOMAIN}/auto`, `${type}.${DOMAIN}/auto`];
  const holder = keys.some((key) => object.annotation(key).present) ? object : object.at('spec', 'template');
  const [listed, search, ...auto] = keys.map((key) => holder.at('metadata', 'annotations', key).text());
  const entriesOf = (list: string | undefined) => list?.split(',').map((entry) => entry.trim()) ?? [];
  const excluded = entriesOf(object.annotation(`${type}s.exclude.${DOMAIN}/reload`).text());
  if (source.annotation(`${DOMAIN}/ignore`).text() === 'true' || excluded.includes(source.name)) return false;
  for (const pattern of entriesOf(listed)) if (await matchesName(pattern, source.name)) return true;
  if (!isRead) return false;
  if (search === 'true' && source.annotation(`${DOMAIN}/match`).text() === 'true') return true;
  return auto.some(Boolean) ? auto.some((value) => /^(1|t|true)$/i.test(value ?? '')) : reloadsAll(unit.cluster);
}

/** RE2 is heavy, and nearly every entry is a plain name. */
async function matchesName(pattern: string, name: string): Promise<boolean> {
  if (/^[\w.-]*$/.test(pattern)) return pattern === name;
  return (await import('./name-pattern.ts')).matchesWhole(pattern, name);
}
