/** Finds the changes that no rule can judge, because they lie in something that is out of view. */

import { isDeepStrictEqual } from 'node:util';
import { memoize } from '../../base/collections.ts';
import { dirname, isUnder, isYamlFile, resolvePath } from '../../base/path.ts';
import { isKustomizationFile } from '../../kube/kustomization-files.ts';
import { fileOf } from '../../model/origin.ts';
import type { Gap } from '../../model/rendered.ts';
import type { RepositoryView, Unit, World } from '../../model/world.ts';
import { invocationOf } from '../helm/release.ts';
import type { Pair } from './pairs.ts';
import { revisionGaps } from './revisions.ts';
import { whyMissing } from './uncompared.ts';
import { unitPairs } from './unit-pairs.ts';

export interface HiddenChange {
  /** The unit in the work tree, or at the base if the gaps are there. */
  readonly unit: Unit;
  readonly change: 'added' | 'changed' | 'removed';
  /** Those of the unit's gaps that hide the change, or else one that only the change has. */
  readonly gaps: readonly [Gap, ...Gap[]];
}

/** The keys of a declaration's `spec` that decide what it renders. Others, such as `interval`, are judged in full. */
const RENDERING_KEYS =
  `chart chartRef values valuesFrom postRenderers releaseName targetNamespace path sourceRef patches
  images components postBuild source sources`.split(/\s+/);

/** For each unit of the work tree, the same unit at the base. */
export const predecessorsOf = memoize(
  (world: World): ReadonlyMap<Unit, Unit> =>
    new Map(unitPairs(world).flatMap(({ before, after }) => (before && after ? [[after, before]] : []))),
);

export const hiddenChanges = memoize((world: World): readonly HiddenChange[] => {
  const hiddenBy = (unit: Unit, change: HiddenChange['change'], [first, ...rest]: readonly Gap[]): HiddenChange[] =>
    first ? [{ unit, change, gaps: [first, ...rest] }] : [];
  return unitPairs(world).flatMap((units) => {
    const { before, after } = units;
    if (whyMissing(units)) return [];
    if (!after) return before ? hiddenBy(before, 'removed', hidingGaps(before)) : [];
    if (!before) return hiddenBy(after, 'added', hidingGaps(after));
    // The new side may be in view while the old one still waits for its download.
    const undownloaded = hidingGaps(after).length ? [] : before.gaps.filter(({ download }) => download);
    const changed = changedGaps({ before, after });
    return [
      ...hiddenBy(after, 'changed', changed.length ? changed : revisionGaps({ before, after })),
      ...hiddenBy(before, 'changed', undownloaded),
    ];
  });
});

const hidingGaps = ({ gaps }: Unit): Gap[] => gaps.filter(({ hides, download }) => hides || download);

/** The gaps that stand for something else than they did at the base. */
function changedGaps(units: Pair<Unit>): Gap[] {
  const { before, after } = units;
  const gaps = hidingGaps(after);
  const isSame = (gap: Gap) =>
    before.gaps.some(
      (old) => old.reason === gap.reason && isDeepStrictEqual(entryOf(before, old), entryOf(after, gap)),
    );
  const edited = [...gaps.filter((gap) => !isSame(gap)), ...after.gaps.filter((gap) => namesEditedFile(units, gap))];
  if (edited.length) return edited;
  const hiding = gaps.filter(({ hides }) => hides);
  return hiding.length && hasUnseenEffect(units) ? hiding : [];
}

/** A gap may stand for a file that is there and cannot be read, such as the encrypted `secrets` of a helmfile. */
function namesEditedFile({ before, after }: Pair<Unit>, gap: Gap): boolean {
  const name = entryOf(after, gap);
  const file = typeof name === 'string' ? resolvePath(dirname(fileOf(gap.at)), name) : undefined;
  const [old, now] = [before, after].map((unit) => (file ? repositoryOf(unit).textOf(file) : undefined));
  return old !== undefined && old !== now;
}

/** The list item in which a gap is written, such as an entry of `helmCharts` or `dependencies` with its version. */
function entryOf(unit: Unit, { at }: Gap): unknown {
  if (at.kind !== 'yaml') return undefined;
  const item = at.path.slice(0, at.path.findLastIndex((key) => typeof key === 'number') + 1);
  return item.length
    ? repositoryOf(unit)
        .documentsOf(at.file)
        ?.[at.document]?.at(...item).value
    : undefined;
}

function hasUnseenEffect(units: Pair<Unit>): boolean {
  const { before, after } = units;
  const differs = (read: (unit: Unit) => unknown) => !isDeepStrictEqual(read(before), read(after));
  const isEdited = (file: string) =>
    differs((unit) => repositoryOf(unit).textOf(file)) && differs((unit) => contentOf(repositoryOf(unit), file));
  if ([before, after].flatMap((unit) => [...pluginInputs(unit), ...likelyInputs(unit)]).some(isEdited)) return true;
  // One script or module declares many releases, so its text says nothing of this one.
  const declaring = invocationOf(after)?.files ?? [];
  const touched = after.inputs.filter((file) => !declaring.includes(file) && isEdited(file));
  const edited = touched.length && differs(inputsAnywhere) ? touched : [];
  if (lacksChart(after) && (differs(givenValuesOf) || edited.some((file) => holdsValues(after, file)))) return true;
  // An edit that shows in no object in view can only be meant for the others.
  const objectsOf = ({ objects }: Unit) => objects.map(({ value }) => value);
  return (edited.length > 0 || differs(requestOf)) && !differs(objectsOf);
}

const repositoryOf = (unit: Unit): RepositoryView => unit.cluster.world.repository;

/** YAML is compared as data, so that a comment is no change. */
const contentOf = (repository: RepositoryView, file: string): unknown =>
  (isYamlFile(file) ? repository.documentsOf(file)?.map(({ value }) => value) : undefined) ?? repository.textOf(file);

/** What a unit reads, wherever each file lies, so that a file that only moves is no edit. */
function inputsAnywhere(unit: Unit): string[] {
  const repository = repositoryOf(unit);
  const withoutPathsOf = (file: string) => (_: string, value: unknown) => {
    const path = isKustomizationFile(file) && typeof value === 'string' && resolvePath(dirname(file), value);
    return path && repository.kind(path) ? '' : value;
  };
  return unit.inputs.map((file) => JSON.stringify(contentOf(repository, file), withoutPathsOf(file))).sort();
}

/** A plugin may read any file in its directory, and what a kustomization there lists. */
function pluginInputs(unit: Unit): string[] {
  const { world } = unit.cluster;
  return unit.rendering().paths.flatMap(({ byPlugin, directory }) => {
    if (!byPlugin || !directory) return [];
    const listed = world.overlays().closureOf(directory);
    return world.repository.files.filter((file) => isUnder(file, directory) || listed.has(file));
  });
}

/** A source that is out of view may be packed from this repository, so its path may name files that nothing else reads. */
function likelyInputs(unit: Unit): string[] {
  const { world } = unit.cluster;
  return unit.rendering().paths.flatMap(({ written, directory }) => {
    const path = directory ? undefined : resolvePath('.', written.string() ?? '');
    // One word, such as `deploy`, is in too many repositories to show anything.
    if (!path?.includes('/')) return [];
    return world.repository.files.filter((file) => `/${file}`.includes(`/${path}/`) && !world.isReached(file));
  });
}

const lacksChart = (unit: Unit): boolean =>
  unit.rendering().unseenChartNames.length > 0 || unit.charts.some((chart) => chart.missingDependencies.length > 0);

const givenValuesOf = (unit: Unit): unknown[] =>
  (invocationOf(unit)?.values ?? unit.rendering().inlineValues).map(({ value }) => value);

function holdsValues(unit: Unit, file: string): boolean {
  const documents = isYamlFile(file) && !isKustomizationFile(file) ? repositoryOf(unit).documentsOf(file) : undefined;
  return documents?.every((document) => !document.at('apiVersion').present) ?? false;
}

/** What a unit asks to have rendered, apart from the files that it reads. */
function requestOf(unit: Unit): unknown[] {
  const source = 'source' in unit ? unit.source?.object : undefined;
  const fields = [
    ...RENDERING_KEYS.map((key) => unit.declaration?.at('spec', key)),
    ...['url', 'ref'].map((key) => source?.at('spec', key)),
    unit.deployer === 'helm-controller' ? unit.values : undefined,
  ];
  return [...fields.map((field) => field?.value), invocationOf(unit)?.request, givenValuesOf(unit)];
}
