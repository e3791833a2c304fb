import { defineRule, type Unit, type UnusedValue } from '../../src/analysis/index.ts';

export default defineRule({
  id: 'helm/values-unused',
  level: 'warning',
  doubts: { 'trial-install': 'note' },
  messages: {
    misplaced: {
      problem: 'chart {{chart}} never reads the value {{path}}, but it does read {{list meant}}',
      effect: 'Helm ignores the value and reports success, and the default is deployed',
      fix: 'set {{choices}} instead, which will then take effect; or remove the key',
    },
    wrapped: {
      problem: 'chart {{chart}} never reads what is under {{path}}: only a parent chart would put its values there',
      effect: 'Helm ignores the values and reports success, and the defaults are deployed',
      fix: 'move what is under {{path}} to the top level, where it will take effect',
    },
  },
  *checkUnit(unit, world) {
    for (const chart of unit.charts) {
      for (const value of chart.unusedValues ?? []) {
        if (world.units().some((other) => other !== unit && mayRead(other, value))) continue;
        const meant = value.meant.filter(({ path }) => path);
        const paths = meant.map(({ path }) => path);
        yield {
          message: meant.length ? 'misplaced' : 'wrapped',
          data: { chart: chart.name, path: value.path, meant: paths, choices: paths.join(' or ') },
          at: value.field.keyOrigin,
          unit,
          subject: value.field,
          related: meant.map(({ at, path }) => ({ at, label: `the chart's ${path}` })),
        };
      }
    }
  },
});

/** Values may be shared. A chart that cannot be seen in full may read any key of a values file that it is given. */
function mayRead(unit: Unit, value: UnusedValue): boolean {
  const { origin } = value.field;
  if (unit.charts.some((chart) => chart.mayRead?.(value))) return true;
  const isUnseen = unit.gaps.length > 0 && !unit.charts.some((chart) => chart.mayRead);
  const isValuesFile = origin.kind === 'yaml' && origin.path.join('.') === value.path;
  return isUnseen && isValuesFile && unit.deployer !== 'flux' && unit.inputs.includes(origin.file);
}
