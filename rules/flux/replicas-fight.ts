import {
  autoscalersIn,
  type Cluster,
  contestedReplicas,
  defineRule,
  isIgnoredByFlux,
  memoize,
  unitsOf,
} from '../../src/analysis/index.ts';

export default defineRule({
  id: 'flux/replicas-fight',
  level: 'warning',
  messages: {
    fight: {
      problem: '{{workload}} sets replicas, but {{autoscaler}} scales it',
      effect: 'Flux resets the count to {{replicas}} at each reconciliation, and the autoscaler has to scale again',
      fix: 'remove replicas; if a base is shared, remove it with a patch in the overlay that adds the autoscaler',
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit) {
    const autoscalers = autoscalersOf(unit.cluster);
    for (const object of autoscalers.length ? unit.objects : []) {
      const contest = contestedReplicas(object, autoscalers);
      if (!contest || unit.treatment(object).role !== 'tracked' || isIgnoredByFlux(unit, object, ['spec', 'replicas']))
        continue;
      const { replicas, autoscaler } = contest;
      yield {
        message: 'fight',
        data: {
          workload: `${object.kind} ${object.name}`,
          autoscaler: `${autoscaler.object.kind} ${autoscaler.object.name}`,
          replicas: replicas.text() ?? 'this value',
        },
        at: replicas,
        unit,
        object,
        related: [{ at: autoscaler.target.at('name'), label: 'the autoscaler targets it here' }],
      };
    }
  },
});

const autoscalersOf = memoize((cluster: Cluster) =>
  autoscalersIn([...cluster.all('autoscaling', 'HorizontalPodAutoscaler'), ...cluster.all('keda.sh', 'ScaledObject')]),
);
