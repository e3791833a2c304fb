import {
  defineRule,
  isHarmlessValue,
  isOpenChart,
  levelInChart,
  onlySlipOf,
  respelling,
  undefinedValues,
} from '../../src/analysis/index.ts';

const printed = 'Helm reports success, and writes an empty value in its place';

export default defineRule({
  id: 'helm/value-undefined',
  level: 'warning',
  doubts: { 'trial-install': 'note' },
  messages: {
    misnamed: {
      problem: 'the template reads the value {{path}}, which nothing defines, while values.yaml has {{alike}} there',
      effect: `{{#if isPrinted}}${printed}{{else}}the template gets no value, whatever {{alike}} is set to{{/if}}`,
      fix: 'read {{alike}} instead, or rename the key in values.yaml',
    },
    blank: {
      problem: 'the template prints the value {{path}}, which nothing defines',
      effect: printed,
      fix: 'correct the name, give it a default in values.yaml, or wrap it in `required` or `with`',
    },
  },
  *checkUnit(unit, world) {
    for (const chart of unit.charts) {
      for (const { path, pattern, at, printedAs, alike } of undefinedValues(world, chart)) {
        // Kubernetes takes a null for a field that is not set, and whoever deploys a chart may give it any global.
        const mayBeMeant = printedAs === 'null' || (pattern[0] === 'global' && isOpenChart(unit));
        const key = pattern.at(-1) ?? '';
        const only = alike && onlySlipOf(key, [alike.key]);
        const written = { kind: 'within', host: at, text: key } as const;
        // To read a switch that is on runs a branch that has never run, in every release of the chart.
        const isSafe =
          only !== undefined && alike?.field.value !== true && isHarmlessValue(unit, only, alike?.field.value);
        yield {
          message: alike ? 'misnamed' : 'blank',
          data: { path, isPrinted: printedAs !== undefined, alike: alike?.key },
          level: mayBeMeant && !alike ? 'note' : levelInChart(world, unit, chart.directory),
          at,
          unit,
          related: [{ at: alike?.field.keyOrigin, label: 'the default that was probably meant' }],
          fix: respelling(written, key, only, isSafe),
          // The keys of one mapping are mostly renamed together.
          cause: {
            key: `${chart.directory} ${alike && pattern.length > 1 ? pattern.slice(0, -1) : path}`,
            label: path,
          },
        };
      }
    }
  },
});
