import {
  clusterChanges,
  type Deletion,
  dataLossOf,
  defineRule,
  fileOf,
  groupBy,
  hasDoubt,
  type KubeObject,
  originId,
  PRODUCT_NAMES,
  type Report,
  type Unit,
  uniqueBy,
  type World,
} from '../../src/analysis/index.ts';
import { deletionsBySets } from './prunes-data/generated.ts';
import { deletionsBy } from './prunes-data/leaving.ts';

const COSTS: Record<string, string> = {
  PersistentVolumeClaim: 'a claim takes its volume unless the reclaim policy is Retain',
  Namespace: 'a Namespace takes everything in it, whatever its annotations',
  CustomResourceDefinition: 'a CRD takes every object of its kind',
};

const deletes = '{{deployer}} deletes {{list lost}}';
const effect = '{{costs}}';
const fix = 'if that is not meant, first merge {{protection}} by itself, and this change after it';

export default defineRule({
  id: 'k8s/prunes-data',
  level: 'warning',
  needsBase: true,
  messages: {
    removed: {
      problem: `{{#if indirect}}this change removes {{list subjects}}, so{{else}}after this change,{{/if}} ${deletes}`,
      effect,
      fix,
    },
    renamed: { problem: `{{subject}} becomes {{successor}}, so ${deletes}`, effect, fix },
    moved: {
      problem: `{{subject}} moves to {{heir}}, so {{deployer}} may delete {{list lost}}`,
      effect: `the old owner's deletion races the new owner's apply; ${effect}`,
      fix,
    },
    reinstalled: {
      problem: `the {{setting}} of {{subject}} changes, so the old release is uninstalled and ${deletes}`,
      effect,
      fix,
    },
    ungenerated: { problem: `{{subject}} is no longer generated, so ${deletes}`, effect, fix },
  },
  async load(world) {
    const searches = clusterChanges(world).flatMap((cluster) => [
      ...cluster.units.map((units) => deletionsBy(world, cluster, units)),
      deletionsBySets(world, cluster),
    ]);
    return (await Promise.all(searches)).flat();
  },
  *checkWorld(world, deletions) {
    for (const ofCluster of groupBy(deletions, ({ cluster }) => cluster).values()) {
      for (const ofCause of groupBy(ofCluster, ({ at }) => originId(at)).values()) yield* report(world, ofCause);
    }
  },
});

function* report(world: World, deletions: readonly [Deletion, ...Deletion[]]): Generator<Report<Deletion['how']>> {
  const [{ how, subject, successor, setting, at, unit, cluster }] = deletions;
  const all = uniqueBy(
    deletions.flatMap(({ lost }) => lost),
    ({ object }) => object,
  );
  const lost = all
    .map((each) => ({ ...each, loss: dataLossOf(cluster, each) }))
    .filter(({ loss }) => loss !== 'nothing');
  const [first] = lost;
  if (!first) return;
  const indirect = deletions.filter((deletion) => all.every(({ object }) => object !== deletion.subject));
  yield {
    message: how,
    data: {
      subject: subject.title,
      subjects: indirect.map((deletion) => deletion.subject.title),
      indirect: indirect.length > 0,
      successor: successor?.object.title,
      heir: successor?.unit.label,
      setting,
      deployer: PRODUCT_NAMES[first.unit.deployer],
      lost: lost.map(({ object }) => object.title),
      costs: [...new Set(lost.map(({ object }) => COSTS[object.kind]))].join('; '),
      protection: protectionFor(first.unit, first.object !== subject),
    },
    at,
    unit,
    level: lost.some(({ loss }) => loss === 'data') ? 'warning' : 'note',
    related: [
      ...lost
        .filter(({ object }) => isStillWritten(world, object))
        .map(({ object }) => ({ at: object.at('kind'), label: `this ${object.kind} is deleted` })),
      { at: how === 'moved' ? successor?.unit.declaredAt : undefined, label: 'the new owner' },
      { at: hasDoubt(unit, 'open-input') ? undefined : unit?.declaredAt, label: 'what deletes it' },
    ],
  };
}

/** Whether the object's file is unchanged. Only then is its line at the base the same line in the work tree. */
function isStillWritten({ repository, base }: World, object: KubeObject): boolean {
  const { origin } = object.at('kind');
  const text = repository.textOf(fileOf(origin));
  return text !== undefined && text === base?.repository.textOf(fileOf(origin));
}

function protectionFor(unit: Unit, goesWithUnit: boolean): string {
  switch (unit.deployer) {
    case 'flux':
      return 'the annotation kustomize.toolkit.fluxcd.io/prune: disabled';
    case 'argo':
      return `the annotation argocd.argoproj.io/sync-options: ${goesWithUnit ? 'Delete' : 'Prune'}=false`;
    case 'helm':
    case 'helm-controller':
      return 'the annotation helm.sh/resource-policy: keep';
    case 'none':
      return 'the annotation fluxcd.controlplane.io/prune: disabled';
  }
}
