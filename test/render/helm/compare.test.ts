import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { makeDirectory } from '../../support/repository.ts';
import { describeWith, toolPath } from '../../support/tools.ts';
import { ComparedChart, chartsIn, diskCache, HelmProgram } from './compare.ts';
import { configMap, metadata } from './support.ts';

const hook = (event) => `kind: Pod\nmetadata:\n  name: a\n  annotations:\n    helm.sh/hook: ${event}\n`;

const SAMPLE = {
  'Chart.yaml': metadata(),
  'values.yaml': 'size: 1\n',
  'ci/chance.yaml': 'chance: true\n',
  'ci/empty.yaml': 'size: null\n',
  'templates/config.yaml': configMap(
    'size: {{ required "no size" .Values.size | quote }}\ntoken: {{ if .Values.chance }}{{ randAlpha 9 }}{{ end }}',
  ),
  'templates/hooks.yaml': `${hook('pre-install')}---\n${hook('never')}`,
  'templates/service.yaml': `kind: Service\n# {{ include "app/templates/_sum" . | sha256sum }}\n\n`,
  'templates/_sum': '{{ toYaml .Values }}',
  'charts/sub/Chart.yaml': metadata('sub'),
  'charts/sub/templates/account.yaml': 'kind: ServiceAccount\n',
};

const load = (files = {}) => ComparedChart.load(makeDirectory({ ...SAMPLE, ...files }));

test('subcharts are left to their parents', () => {
  const root = makeDirectory({ 'charts/a/Chart.yaml': '', 'charts/a/charts/b/Chart.yaml': '' });
  expect(chartsIn(root)).toEqual([join(root, 'charts/a')]);
});

test.each([
  [{ $ref: 'https://schemas.invalid/values.json' }, true],
  [{ $id: 'https://schemas.invalid/values.json', $ref: 'other.json' }, true],
  [{ $schema: 'https://schemas.invalid/draft' }, true],
  [{ $schema: 'http://json-schema.org/draft-07/schema#', properties: { a: { $ref: '#' } } }, false],
])('Helm is kept from the schema %j: %s', async (schema, isSkipped) => {
  const chart = await load({ 'charts/sub/values.schema.json': JSON.stringify(schema) });
  expect(chart.skipSchema).toBe(isSkipped);
});

for (const [tool, major] of [
  ['helm3', 3],
  ['helm', 4],
])
  describeWith(tool, `the comparison with Helm ${major}`, () => {
    test('passes on a sample chart, and masks only chance', async () => {
      const [chart, helm] = [await load(), new HelmProgram(major, toolPath(tool))];
      expect(await Promise.all(chart.valuesFiles.map((file) => chart.compare(helm, file)))).toMatchObject([
        { verdict: 'same', isMasked: false },
        { verdict: 'same', isMasked: true },
        { verdict: 'both fail' },
      ]);
    });

    test('runs Helm again if the order of keys differs', async () => {
      const template = '{{ range keys (dict "a" 1 "b" 2) }}\n---\nkind: List\nkey: {{ . }}\n{{- end }}';
      const [chart, helm] = [await load({ 'templates/keys.yaml': template }), new HelmProgram(major, toolPath(tool))];
      const run = helm.template.bind(helm);
      vi.spyOn(helm, 'template').mockImplementation((job, retry) => {
        const keys = retry ? ['a', 'b'] : ['b', 'a'];
        return { text: run(job).text.replace(/(?<=^key: )./gm, () => keys.shift()) };
      });
      expect(await chart.compare(helm, undefined)).toMatchObject({ verdict: 'same', isMasked: false, isRetried: true });
    });

    test('finds a planted difference', async () => {
      const [chart, helm] = [await load(), new HelmProgram(major, toolPath(tool), diskCache(makeDirectory()))];
      const template = helm.template.bind(helm);
      const plants = [
        ({ text }) => ({ text: text.replace('size: "1"', 'size: "1" ') }),
        ({ text }) => ({ text: text.replace(/# [\da-f]{64}/, `# ${'0'.repeat(64)}`) }),
        ({ text }) => ({ text: text.replace('config.yaml', 'other.yaml') }),
        ({ text }) => ({ text: `${text}---\n` }),
        ({ text }) => ({ text: text.slice(0, text.lastIndexOf('---')) }),
        () => ({ failure: 'refused' }),
      ];
      for (const plant of plants) {
        vi.spyOn(helm, 'template').mockImplementation((job) => plant(template(job)));
        expect(await chart.compare(helm, 'ci/chance.yaml')).toMatchObject({ verdict: 'different' });
      }
    });
  });
