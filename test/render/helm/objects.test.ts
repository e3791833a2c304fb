import { expect, it } from 'vitest';
import { TemplateError } from '../../../src/render/gotemplate/errors.ts';
import { Run } from '../../../src/render/gotemplate/run/run.ts';
import { given } from '../../../src/render/gotemplate/run/traced.ts';
import { parseTemplate } from '../../../src/render/gotemplate/syntax/parse.ts';
import { checkChart, checkKubeVersion } from '../../../src/render/helm/chart/validate.ts';
import { HELM_FUNCTIONS } from '../../../src/render/helm/engine/functions.ts';
import { rootsOf } from '../../../src/render/helm/engine/objects.ts';
import { resolveValues } from '../../../src/render/helm/values/resolve.ts';
import { chartOf, describeMajors, placeOf, runHelm, valuesFile } from './steps.ts';
import { metadata } from './support.ts';

const FILES = {
  'Chart.yaml': `apiVersion: v2
name: app
version: 1.0
appversion: 1.10
description: "a\\tb\\u200b\\n"
keywords: [1, 0.1234567891, yes]
maintainers: [{name: a, url: b}]
annotations: {a: 1}
dependencies:
- {name: db, alias: store, version: 1.x, tags: [t], import-values: [a]}
- {name: db, version: 1.x, condition: useDb}`,
  'Chart.lock': 'digest: a',
  'requirements.lock': 'digest: a',
  'values.yaml': 'useDb: false\na: {b: {c: 1}}',
  'values.schema.json': '{}',
  '.helmignore': '*.bak',
  'a.bak': 'a',
  'a.txt': '\ufeffone\r\ntwo\n',
  'b.txt': '',
  'conf/1.json': '{}',
  'conf/deep/2.json': 'é',
  'conf/deep/x,y': 'b',
  'crds/a.md': 'a',
  'charts/db.tgz.prov': 'a',
  'charts/_old/a': 'a',
  'charts/db/Chart.yaml': 'name: db\nversion: 1.2.0',
  'charts/db/requirements.yaml': 'dependencies: []',
  'charts/db/values.yaml': 'port: 1',
};

const GLOBS = [
  '**',
  '*',
  'conf/*',
  'conf/**',
  'conf/**/1.json',
  'conf/**/*.json',
  '**/*.txt',
  '**.json',
  '{a,b}.txt',
  'conf/{*.json,deep/*}',
  '?.txt',
  '[a-b].txt',
  '[!a].txt',
  '[a-z0-9].txt',
  '[a',
  'conf/deep/x,y',
  './a.txt',
  '',
];

const TEMPLATES = [
  ...[
    'toJson .Chart',
    'toYaml .Chart',
    'toJson .Subcharts.store.Chart',
    'list .Chart.Name .Chart.Version .Chart.AppVersion .Chart.IsRoot .Chart.Annotations.a .Chart.Annotations.b',
    '(first .Chart.Maintainers).URL',
    '.Chart.name',
    'toJson .Release',
    'typeOf .Release.Revision',
    'keys .Subcharts',
    'omit . "Template" | keys | sortAlpha',
    'list (typeOf .) (typeOf .Values) (typeOf .Values.store) (typeOf .Subcharts.store) (typeOf .Subcharts.store.Values)',
    'list (typeOf .Chart) (typeOf .Chart.Keywords) (typeOf .Files) (typeOf .Capabilities) (kindOf .Chart)',
    '$_ := set .Values.store "new" 1 }}{{ .Subcharts.store.Values.new',
    'toJson .Values.AsMap',
    '.Values.YAML',
    '(.Values.Table "a").Table "b"',
    '.Values.Table "none"',
    '.Values.PathValue "a.b.c"',
    '.Values.PathValue "a"',
    'with .Capabilities.KubeVersion }}{{ . }} {{ .Version }} {{ .GitVersion }} {{ .Major }} {{ .Minor }}{{ end',
    'toJson .Capabilities.KubeVersion',
    'list (.Capabilities.APIVersions.Has "v1") (.Capabilities.APIVersions.Has "v9") (has "v1" .Capabilities.APIVersions)',
    'substr 0 5 .Capabilities.HelmVersion.Version',
    'range $name, $bytes := .Files }}{{ $name }} {{ len $bytes }} {{ toString $bytes }},{{ end',
    'range $name, $_ := .Subcharts.store.Files }}{{ $name }}{{ end',
    'list (.Files.Get "a.txt") (.Files.Get "none") (.Files.GetBytes "conf/1.json") (.Files.GetBytes "none")',
    'list (.Files.Lines "a.txt") (.Files.Lines "none") | toJson',
    '.Files.Lines "b.txt"',
    '.Files.Get 1',
    '(.Files.Glob "conf/**").AsConfig',
    '(.Files.Glob "conf/**").AsSecrets',
    '(.Files.Glob "none").AsConfig',
    '.Files.Glob "conf/*" | toJson',
  ].map((action) => `{{ ${action} }}`),
  ...GLOBS.map((glob) => `{{ range $name, $_ := .Files.Glob "${glob}" }}{{ $name }} {{ end }}`),
];

const KUBE_VERSION = '1.30.2-eks.1';

async function ours(text, helm) {
  const { enabled, effective } = resolveValues(await chartOf(FILES), valuesFile({}), helm);
  const release = { name: 'release-name', namespace: 'default', revision: 1, isUpgrade: false };
  const cluster = { kubeVersion: KUBE_VERSION, apiVersions: new Set(['v1']) };
  const root = rootsOf({ enabled, values: effective.value, helm, release, ...cluster }).get(enabled[0]);
  const functions = HELM_FUNCTIONS[helm];
  const run = new Run({ functions, templates: new Map(), missingKey: 'zero', side: 0 });
  try {
    return run.execute(parseTemplate({ text }, functions).body, given(root)).value;
  } catch (error) {
    if (error instanceof TemplateError && error.kind !== 'declined') return 'fails';
    throw error;
  }
}

function helms(text, helm) {
  const templates = {
    'templates/_a': text,
    'templates/a.yaml': '# <{{ include "app/templates/_a" . | b64enc }}>\nkind: List',
  };
  const { status, stdout } = runHelm(helm, ['template', '--kube-version', KUBE_VERSION], { ...FILES, ...templates });
  return status ? 'fails' : Buffer.from(/<(.*)>/.exec(stdout)[1], 'base64').toString();
}

const needing = (...entries) => ({
  'Chart.yaml': metadata('app', `dependencies: [${entries.join(', ')}]`),
  'charts/db/Chart.yaml': metadata('db'),
});

/** What is added to a chart, and where it fails. */
const CHARTS = [
  ['version: 1.0.0', '#name'],
  ['name: a/b\nversion: 1.0.0', '#name'],
  ['name: a', '#version'],
  ['name: a\nversion: one', '#version'],
  ['Name: a\nversion: v1', undefined],
  [metadata('a', 'type: Library'), '#type'],
  [metadata('a', 'keywords: a'), '#keywords'],
  [metadata('a', 'keywords: [null, 1]\nother: 1\nicon:'), undefined],
  [metadata('a', 'tags: [a]'), '#tags'],
  [metadata('a', 'deprecated: "true"'), '#deprecated'],
  [metadata('a', 'annotations: {a: [b]}'), '#annotations.a'],
  [metadata('a', 'maintainers: [a]'), '#maintainers.0'],
  [metadata('a', 'maintainers: [null]'), '#maintainers.0'],
  [needing('{name: db, alias: a.b}'), '#dependencies.0.alias'],
  [needing('{name: db}', '{name: db}'), '#dependencies.1.name'],
  [{ ...needing(), 'charts/db/Chart.yaml': 'name: db' }, 'app/charts/db/Chart.yaml#version'],
  [{ ...needing(), 'charts/README.md': 'a' }, 'app/charts/README.md'],
  [{ ...needing(), 'charts/.gitkeep': '' }, undefined],
  [{ ...needing(), 'Chart.lock': 'a: b: c' }, 'app/Chart.lock'],
].map(([files, place]) => [
  typeof files === 'string' ? { 'Chart.yaml': files } : files,
  place?.replace(/^#/, 'app/Chart.yaml#'),
]);

describeMajors('a chart', (helm) => {
  it('gives its templates the objects that Helm does', async () => {
    const results = await Promise.all(TEMPLATES.map(async (text) => [text, await ours(text, helm)]));
    // One run of Helm serves all that pass and change nothing.
    const together = results.filter(([text, result]) => result !== 'fails' && !text.includes('set '));
    const texts = helms(together.map(([text]) => text).join('§'), helm).split('§');
    const helmsOf = (result) => texts[together.indexOf(result)] ?? helms(result[0], helm);
    expect(results).toEqual(results.map((result) => [result[0], helmsOf(result)]));
  });

  it.each(CHARTS)('of %j is refused at %s', async (files, place) => {
    const refusal = await chartOf(files)
      .then((chart) => checkChart(chart, helm))
      .catch(({ at }) => placeOf(at));
    expect([refusal, runHelm(helm, ['template'], files).status !== 0]).toEqual([place, place !== undefined]);
  });

  it.each(['>=1.30.0', '<1.30', 'new'])(
    'with the kubeVersion %s is installed where Helm installs it',
    async (range) => {
      const files = { 'Chart.yaml': metadata('app', `kubeVersion: "${range}"`) };
      const { status } = runHelm(helm, ['template', '--kube-version', KUBE_VERSION], files);
      expect(checkKubeVersion(await chartOf(files), KUBE_VERSION) === undefined).toBe(status === 0);
    },
  );
});
