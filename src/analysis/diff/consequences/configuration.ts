/** What the pods that read a ConfigMap or Secret see of its change. */

import { groupBy } from '../../../base/collections.ts';
import { withStringData } from '../../../kube/immutable/updates.ts';
import type { Consequence } from '../../../model/diff.ts';
import type { KubeObject } from '../../../model/object.ts';
import type { World } from '../../../model/world.ts';
import type { OwnedObject, Pair } from '../../changes/pairs.ts';
import { keepsLiveValue } from '../../ignored-fields.ts';
import type { Mention } from '../../needs/mention.ts';
import { podReferences, subPathsOf, volumesOf } from '../../needs/pod-references.ts';
import { namespaceOf } from '../../submitted.ts';
import { atBase } from './lineage.ts';
import { hasNoPods, restartsOnEveryUpgrade, sentDifferences } from './pods.ts';
import { isReloaded, runsReloader } from './reloader.ts';
import { say, subjects } from './wording.ts';

type Reading = 'reloader' | 'environment' | 'subPath' | 'volume';

const NO_RESTART: Record<Exclude<Reading, 'reloader'>, string> = {
  environment: 'environment variables keep their old values',
  subPath: 'a file that is mounted with subPath keeps its old content',
  volume: 'only the mounted files change',
};

export async function readersOf(world: World, change: Pair<OwnedObject>): Promise<Consequence[]> {
  const { after: source } = change;
  if (!source.object.is('', 'ConfigMap', 'Secret')) return [];
  const keys = changedKeys(world, change);
  const readings: { reading: Reading; object: KubeObject }[] = [];
  for (const reader of keys.size ? workloadsBeside(source) : []) {
    const { object } = reader;
    const mentions = podReferences(object).filter(
      ({ kind, name, relation, unmounted }) =>
        kind === source.object.kind && name === source.object.name && relation !== 'pull' && !unmounted,
    );
    const isRestarted = await isReloaded(reader, source.object, mentions.length > 0);
    const reading = isRestarted ? 'reloader' : readingOf(object, mentions, keys);
    if (reading && keepsItsPods(world, reader, source)) readings.push({ reading, object });
  }
  return [...groupBy(readings, ({ reading }) => reading)].map(([reading, group]) => {
    const objects = group.map(({ object }) => object);
    if (reading !== 'reloader')
      return say('no-restart', `${subjects(objects, 'does', 'do')} not restart, so ${NO_RESTART[reading]}.`);
    const ifInstalled = runsReloader(source.unit.cluster) ? '' : ', if that is installed';
    return say('restarts', `${subjects(objects, 'is', 'are')} restarted by Reloader${ifInstalled}.`);
  });
}

/** SOPS keeps the ciphertext of a value that is not edited, so an encrypted value is compared as it is written. */
function changedKeys(world: World, { before, after }: Pair<OwnedObject>): Set<string> {
  const [old, now] = [withStringData(before.object), withStringData(after.object)];
  return new Set(
    ['data', 'binaryData'].flatMap((map) =>
      [...old.at(map).entries(), ...now.at(map).entries()]
        .map(([key]) => key)
        .filter((key) => old.at(map, key).value !== now.at(map, key).value)
        .filter((key) => !keepsLiveValue(world, after.unit, after.object, [map, key])),
    ),
  );
}

function workloadsBeside({ unit: owner, object: source }: OwnedObject): OwnedObject[] {
  const { cluster } = owner;
  const namespace = namespaceOf(owner, source);
  return ['Deployment', 'StatefulSet', 'DaemonSet']
    .flatMap((kind) => cluster.all('apps', kind))
    .flatMap((object) => {
      const unit = cluster.ownerOf(object);
      if (!unit || namespaceOf(unit, object) !== namespace) return [];
      return unit === owner || (namespace && unit.target().server === owner.target().server) ? { unit, object } : [];
    });
}

/** The way of reading that is worst off, among those that read a key which changes. */
function readingOf(
  object: KubeObject,
  mentions: readonly Mention[],
  changed: ReadonlySet<string>,
): Reading | undefined {
  const readings = mentions.flatMap((mention): Reading[] => {
    const readsChange = !mention.keys.length || mention.keys.some((key) => changed.has(key.text() ?? ''));
    if (mention.relation === 'environment') return readsChange ? ['environment'] : [];
    const volume = volumesOf(object).find((each) => holds(each.volume.value, mention.entry.value));
    const subPaths = volume ? subPathsOf(volume).length : 0;
    const isMountedWhole = subPaths < (volume?.mounts.length ?? 1);
    if (readsChange) return [subPaths ? 'subPath' : 'volume'];
    return isMountedWhole && !mention.entry.at('items').present ? ['volume'] : [];
  });
  return (['environment', 'subPath', 'volume'] as const).find((reading) => readings.includes(reading));
}

const holds = (container: unknown, part: unknown): boolean =>
  container === part ||
  (typeof container === 'object' && container !== null && Object.values(container).some((each) => holds(each, part)));

/** A workload that is new, or rolls out anyway, says so itself. */
function keepsItsPods(world: World, after: OwnedObject, source: OwnedObject): boolean {
  const before = atBase(world, after);
  if (!before || hasNoPods(after) || sentDifferences(world, { before, after }, 'template').length) return false;
  return after.unit !== source.unit || !restartsOnEveryUpgrade(after);
}
