import { clusterChanges, defineRule, isReadElsewhere, setsNothing } from '../../src/analysis/index.ts';

export default defineRule({
  id: 'helm/values-dropped',
  level: 'warning',
  needsBase: true,
  doubts: { 'trial-install': 'note' },
  supersedes: ['helm/values-unused'],
  messages: {
    dropped: {
      problem:
        'after this change, chart {{chart}} no longer reads the value {{path}}{{#if meant}}, but it does read {{meant}}{{/if}}',
      effect: 'Helm ignores the value and reports success, so the upgrade undoes what it set',
      fix: '{{#if meant}}set {{meant}} instead{{else}}move it to the key that the new chart has for it{{/if}}, or remove it',
    },
  },
  *checkWorld(world) {
    for (const { before, after: unit } of clusterChanges(world).flatMap(({ units }) => units)) {
      for (const chart of unit.charts) {
        const old = before.charts.find(({ name, release }) => name === chart.name && release === chart.release);
        for (const value of chart.values?.unused ?? []) {
          const { keys, field, path, isDefault, meant } = value;
          // Where it would change nothing at its new path, the default has taken its place.
          if (isDefault || meant?.length === 0 || setsNothing(field)) continue;
          if (!old?.values?.reads(keys) || isReadElsewhere(world, value)) continue;
          yield {
            message: 'dropped',
            data: { chart: chart.name, path, meant: meant?.flatMap((other) => other.path || []).join(' or ') },
            at: field.keyOrigin,
            unit,
            subject: field,
            related: [{ at: unit.declaredAt, label: 'the release' }],
          };
        }
      }
    }
  },
});
