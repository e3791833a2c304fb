/** A deployer that syncs the repository's root may take a file of `init` for a manifest, and fail. */
import { join } from 'node:path';
import { dirname, isYamlFile } from '../../base/path.ts';
import { isKustomizationFile } from '../../kube/kustomization-files.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { FileOutcome, Reader, Survey } from '../../model/init.ts';
import type { Unit, World } from '../../model/world.ts';
import type { Snapshot } from '../snapshot.ts';
import type { Workspace } from '../workspace.ts';

/** It is YAML and JSON and no manifest, and a deployer sees no more than that in any of the real files. */
const STAND_IN = '{"version": 1}\n';

/** For each of the files that would disturb a unit, that unit. It is found by building with the file in place. */
export async function readersOf(
  workspace: Workspace,
  snapshot: Snapshot,
  root: string,
  files: readonly string[],
): Promise<Map<string, Reader>> {
  const known = new Set((await workspace.world(snapshot)).units().map(outcomeOf));
  const disturbedBy = async (added: readonly string[]) => {
    const overlay = new Map(added.map((file) => [join(root, file), STAND_IN]));
    const world = await workspace.world(await workspace.snapshot({ overlay }));
    return world.units().find((unit) => !hasDoubt(unit, 'open-input') && !known.has(outcomeOf(unit)));
  };
  const readers = new Map<string, Reader>();
  // Most repositories need only this one build.
  if (!(await disturbedBy(files))) return readers;
  for (const file of files) {
    const unit = await disturbedBy([file]);
    if (unit) readers.set(file, { label: unit.label, isFlux: unit.deployer === 'flux' });
  }
  return readers;
}

const outcomeOf = ({ cluster, label, objects, failures }: Unit): string =>
  JSON.stringify([cluster.name, label, objects.length, failures.map(({ message }) => message)]);

/** Whether the root holds plain manifests that nothing here deploys, so that another repository may sync it. */
export function mayBeSyncedWhole(world: World): boolean {
  const atRoot = world.units().flatMap((unit) => {
    if (!hasDoubt(unit, 'open-input') || unit.charts.length) return [];
    return unit.inputs.filter((file) => dirname(file) === '.');
  });
  return atRoot.length > 0 && !atRoot.some(isKustomizationFile);
}

/** `init` writes no `.sourceignore` itself, since its first pattern changes which other files Flux reads. */
export function syncTasks({ readers, mayBeSyncedWhole }: Survey, outcomes: readonly FileOutcome[]): string[] {
  const filesThatAre = (wanted: FileOutcome['is']) => outcomes.flatMap(({ file, is }) => (is === wanted ? file : []));
  const hide = (files: readonly string[]) =>
    `list ${files.join(', ')} in .sourceignore. With that file Flux no longer skips .github/, .gitlab-ci.yml, ` +
    '.sops.yaml and the like by itself, so list those too';
  const withheld = filesThatAre('withheld');
  if (withheld.some((file) => readers.get(file)?.isFlux))
    return [`To keep Flux from reading them, ${hide(withheld)}. Then run "synclint init" again.`];
  if (withheld.length) return [`Keep the deployer from reading ${withheld.join(', ')}, and run "synclint init" again.`];
  const written = filesThatAre('written').filter(isYamlFile);
  if (!mayBeSyncedWhole || !written.length) return [];
  return [`If Flux syncs this repository's root, it would take the new files for manifests: first ${hide(written)}.`];
}
