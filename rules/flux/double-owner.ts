import {
  type Cluster,
  compareText,
  defineRule,
  dotted,
  type FluxUnit,
  fileOf,
  flatMap,
  groupBy,
  type HelmReleaseUnit,
  hasDoubt,
  isUnknown,
  type KubeObject,
  kindId,
  type Level,
  levels,
  type Report,
  referenceId,
  uniqueBy,
} from '../../src/analysis/index.ts';
import { type Copy, differenceAmong, isHandedOver, isPruned, levelOf } from './double-owner/harm.ts';

type Fault = Report<'different' | 'equal' | 'unpruned' | 'release'>;

const APPLIED = '{{object}} is applied by {{list owners}}';
const MORE = '{{#if more}}, which share {{more}} more{{/if}}';
const fix = 'leave it to one of them; a path without a kustomization.yaml takes in every directory below it';

export default defineRule({
  id: 'flux/double-owner',
  level: 'error',
  messages: {
    different: {
      problem: `${APPLIED}${MORE}, and the copies differ in {{field}}`,
      effect: "each apply undoes the other's fields, and the last to apply can prune the object from under the other",
      fix,
    },
    equal: {
      problem: APPLIED + MORE,
      effect: 'when one of them drops the object or is deleted, it can prune the object from under the other',
      fix,
    },
    unpruned: {
      problem: APPLIED + MORE,
      effect: 'they take it from each other at each reconciliation, and will undo each other once the copies differ',
      fix,
    },
    release: {
      problem: '{{list owners}} manage the same Helm release, {{release}}',
      effect: 'each upgrade replaces what the other installed, and removing either uninstalls it',
      fix: 'give each its own releaseName',
    },
  },
  *checkWorld(world) {
    const deployed = <Owner extends FluxUnit | HelmReleaseUnit>(units: readonly Owner[]) =>
      groupBy(
        units.filter((unit) => !hasDoubt(unit, 'open-input')),
        ({ cluster }) => cluster,
      );
    for (const [cluster, units] of deployed(world.units('flux'))) yield* sharedObjects(cluster, units);
    for (const units of deployed(world.units('helm-controller')).values()) yield* sharedReleases(units);
  },
});

/** One report for each set of units, about the worst of the objects that they share. */
function sharedObjects(cluster: Cluster, units: readonly FluxUnit[]): Fault[] {
  const byKind = groupBy(
    flatMap(units, ({ objects }) => objects),
    kindId,
  );
  const byName = new Map([...byKind].map(([id, objects]) => [id, groupBy(objects, ({ name }) => name)]));
  const hasNamesake = (object: KubeObject) => byName.get(kindId(object))?.get(object.name)?.[1] !== undefined;
  const copies = flatMap(units, (unit) =>
    unit.objects
      .filter((object) => hasNamesake(object) && unit.treatment(object).role === 'tracked')
      .map((object) => ({ unit, object })),
  );
  const shared = [...groupBy(copies, ({ object }) => identityOf(object, cluster))]
    .flatMap(([identity, group]) => (identity && group.length > 1 ? [uniqueBy(group, ({ unit }) => unit.label)] : []))
    .filter((group): group is [Copy, ...Copy[]] => group.length > 1);
  return [...groupBy(shared, (group) => group.map(({ unit }) => unit.label).join()).values()].flatMap((groups) => {
    const byLevel = groupBy(groups, (group) => levelOf(group, groups.length));
    const level = levels.find((each) => byLevel.has(each)) ?? 'note';
    const [last, ...others] = lastFirst(byLevel.get(level)?.[0] ?? []);
    return last ? objectFault(last, others, level, groups.length - 1) : [];
  });
}

/** None if the object cannot be told from others. A namespace on a cluster-scoped object means nothing. */
function identityOf({ group, kind, namespace, name }: KubeObject, cluster: Cluster): string | undefined {
  const scope = cluster.scopeOf(group, kind);
  const identity = referenceId({ group, kind, name, namespace: scope === 'cluster' ? undefined : namespace });
  return isUnknown(identity) || (scope === 'namespaced' && !namespace) ? undefined : identity;
}

function objectFault(last: Copy, others: readonly Copy[], level: Level, more: number): Fault {
  const owners = [last, ...others].map(({ unit }) => unit);
  const difference = differenceAmong([last, ...others]);
  const differing =
    difference && [last, ...others].map(({ object }) => object.at(...difference)).find(({ present }) => present);
  const at = last.object.at('metadata', 'name');
  const parents = owners.filter(({ label }) => label !== last.object.title);
  return {
    message: difference ? 'different' : [last, ...others].some(isPruned) ? 'equal' : 'unpruned',
    data: {
      object: last.object.title,
      owners: owners.map(({ label }) => label).sort(compareText),
      more,
      field: dotted(difference ?? []),
    },
    level,
    // One habit of layout puts each of a parent's Kustomizations inside its own path.
    cause: !more && parents.length < owners.length ? { key: parents.map(({ label }) => label).join() } : undefined,
    at,
    ...last,
    subject: at,
    related: [
      ...others
        .filter(({ object }) => compareObjects(object, last.object))
        .map(({ unit, object }) => ({ at: object.at('metadata', 'name'), label: `the copy of ${unit.label}` })),
      { at: differing, label: 'this differs' },
      ...owners.map(({ declaredAt, label }) => ({ at: declaredAt, label: `${label} applies it` })),
    ],
  };
}

function sharedReleases(units: readonly HelmReleaseUnit[]): Fault[] {
  const declared = units.flatMap((unit) => (unit.declaration ? { unit, object: unit.declaration } : []));
  // One HelmRelease that two Kustomizations apply is a shared object, not a shared release.
  const distinct = uniqueBy(declared, ({ object }) => referenceId(object));
  return [...groupBy(distinct, releaseOf)].flatMap(([release, copies]) => {
    const [last, ...others] = lastFirst(copies);
    if (!last || !others.length || !release) return [];
    const nameOf = ({ unit, object }: Copy<HelmReleaseUnit>) =>
      unit.spec.at('releaseName').ifPresent() ?? object.at('metadata', 'name');
    return {
      message: 'release',
      data: { release, owners: copies.map(({ unit }) => unit.label).sort(compareText) },
      level: isHandedOver(copies) ? 'note' : undefined,
      at: nameOf(last),
      ...last,
      subject: nameOf(last),
      related: others.map((copy) => ({ at: nameOf(copy), label: `${copy.unit.label} gives the same name` })),
    };
  });
}

/** Where Helm keeps the release's records, if that is known. */
function releaseOf({ unit: { spec, release }, object }: Copy<HelmReleaseUnit>): string | undefined {
  const storage = spec.at('storageNamespace').text() || object.namespace;
  const sources = [storage, object.name, spec.at('releaseName').value, spec.at('targetNamespace').value];
  return sources.some(isUnknown) ? undefined : [storage, release.name].filter(Boolean).join('/');
}

const lastFirst = <Owner>(copies: readonly Copy<Owner>[]): Copy<Owner>[] =>
  copies.toSorted((a, b) => compareObjects(a.object, b.object)).reverse();

/** By file, and then by place in it. */
function compareObjects({ origin: a }: KubeObject, { origin: b }: KubeObject): number {
  const byFile = compareText(fileOf(a), fileOf(b));
  return byFile || ('document' in a && 'document' in b ? a.document - b.document : 0);
}
