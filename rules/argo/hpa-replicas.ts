import {
  type ArgoUnit,
  applicationsOf,
  autoscalersIn,
  contestedReplicas,
  coverageOf,
  defineRule,
  entryCovers,
  faultyEntriesOf,
  isRunningWorkload,
  isTracked,
  type KubeObject,
} from '../../src/analysis/index.ts';

const REPLICAS = ['spec', 'replicas'];

export default defineRule({
  id: 'argo/hpa-replicas',
  level: 'warning',
  messages: {
    fight: {
      problem: '{{workload}} sets replicas, and {{autoscaler}} scales it too',
      effect:
        'scaling makes the Application OutOfSync, and {{#if heals}}selfHeal{{else}}the next sync{{/if}} scales it back',
      fix: 'remove replicas',
    },
    reset: {
      problem: '{{workload}} sets replicas, which each sync writes over what {{autoscaler}} chose',
      effect: 'ignoreDifferences hides the field from the comparison, but not from the apply',
      fix: 'remove replicas, or add the sync option RespectIgnoreDifferences=true',
    },
  },
  units: applicationsOf,
  *checkUnit(unit, world) {
    const autoscalers = autoscalersIn(unit.objects);
    if (!autoscalers.length) return;
    for (const object of unit.objects.filter(isRunningWorkload).filter(isTracked)) {
      const contest = contestedReplicas(object, autoscalers);
      const coverage = contest && coverageOf(world, unit, object, REPLICAS);
      if (!contest || coverage === 'respected' || hasFaultyEntry(unit, object)) continue;
      const { replicas, autoscaler } = contest;
      yield {
        message: coverage === 'ignored' ? 'reset' : 'fight',
        data: {
          workload: object.shortTitle,
          autoscaler: autoscaler.object.shortTitle,
          heals: unit.automated?.selfHeal,
        },
        level: coverage === 'ignored' ? 'note' : 'warning',
        at: replicas,
        absent: 'argocd-cm',
        unit,
        object,
        related: [{ at: autoscaler.target.at('name'), label: 'the autoscaler targets it' }],
        fix: { safe: false, edits: [{ remove: replicas }] },
      };
    }
  },
});

/** A faulty `ignoreDifferences` entry was meant for this workload, and `argo/ignore-differences-unused` reports it. */
const hasFaultyEntry = (unit: ArgoUnit, workload: KubeObject): boolean =>
  faultyEntriesOf(unit).some(({ mended, objects }) => objects.includes(workload) && entryCovers(mended, REPLICAS));
