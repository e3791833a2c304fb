import { expect, it } from 'vitest';
import { parseFile } from '../../src/render/helm/engine/parse.ts';
import { chartOf } from '../render/helm/steps.ts';
import { briefly, lintFiles } from '../support/run.ts';
import { packChart, startRepository } from './servers.ts';

const CONFIG = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}-{{ .Chart.Name }}\n';

it('leads each release of one downloaded chart to its own lines', async () => {
  const template = `${CONFIG}data:\n  a: {{ required "give a colour" .Values.colour }}\n  b: {{ .Values.storage | default 1 | quote }}\n`;
  const { url } = await startRepository([packChart('shop', '1.0.0', { 'templates/a.yaml': template })]);
  const install = (name, flags) => `helm upgrade --install ${name} shop --repo ${url} --version 1.0.0 ${flags}\n`;
  const slip = '--set colour=red,storge=2';
  const { findings } = await lintFiles(
    { 'a.sh': install('a', ''), 'b.sh': install('b', ''), 'c.sh': install('c', slip), 'd.sh': install('d', slip) },
    { fetch: true },
  );
  const filesOf = ({ rule, location, related }) => [rule, ...new Set([location, ...related].map(({ file }) => file))];
  expect(findings.map(filesOf)).toEqual([
    ['input/build-failed', 'a.sh'],
    ['input/build-failed', 'b.sh'],
    ['helm/values-unused', 'c.sh', 'd.sh'],
  ]);
});

it('parses equal templates of two charts once', async () => {
  const treeIn = async (name) => {
    const chart = await chartOf({
      'Chart.yaml': `name: ${name}\nversion: 1.0.0\n`,
      [`templates/${name}.yaml`]: CONFIG,
    });
    return parseFile(
      chart.files.find(({ isTemplate }) => isTemplate),
      4,
    );
  };
  expect(await treeIn('a')).toBe(await treeIn('b'));
});

it('tells equal templates apart, within a chart and between charts', async () => {
  const charts = { a: 'a', 'a/charts/b': 'b', 'a/charts/c': 'c', d: 'd' };
  const files = Object.entries(charts).flatMap(([path, name]) => [
    [`${path}/Chart.yaml`, `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`],
    [`${path}/templates/a.yaml`, `${CONFIG}dta: {}\n`],
  ]);
  const result = await lintFiles(Object.fromEntries(files));
  expect(briefly(result).filter((finding) => finding.includes('unknown-field'))).toEqual(
    ['a/charts/b', 'a/charts/c', 'a', 'd'].map((path) => `warning k8s/unknown-field ${path}/templates/a.yaml:5`),
  );
});
