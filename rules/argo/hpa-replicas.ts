import { applicationsOf } from '../../src/analysis/argo/destinations.ts';
import { isTracked } from '../../src/analysis/argo/hooks.ts';
import { coverageOf, entryCovers } from '../../src/analysis/argo/ignore-differences.ts';
import { faultyEntriesOf } from '../../src/analysis/argo/ignore-faults.ts';
import { autoscalersIn, contestedReplicas } from '../../src/analysis/autoscalers.ts';
import { isRunningWorkload } from '../../src/analysis/needs/needs.ts';
import type { KubeObject } from '../../src/model/object.ts';
import { defineRule } from '../../src/model/rule.ts';
import type { ArgoUnit } from '../../src/model/units/argo.ts';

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
  *check(world) {
    for (const unit of applicationsOf(world)) {
      const autoscalers = autoscalersIn(unit.objects);
      if (!autoscalers.length) continue;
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
          unit,
          object,
          related: [{ at: autoscaler.target.at('name'), label: 'the autoscaler targets it' }],
          fix: { safe: false, edits: [{ remove: replicas }] },
        };
      }
    }
  },
});

/** An `ignoreDifferences` entry was meant for it, so that is the line to edit. */
const hasFaultyEntry = (unit: ArgoUnit, workload: KubeObject): boolean =>
  faultyEntriesOf(unit).some(({ mended, objects }) => objects.includes(workload) && entryCovers(mended, REPLICAS));
