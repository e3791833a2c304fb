import { describe, expect, it } from 'vitest';
import { callerOf } from '../../../src/model/chart.ts';
import { briefly, lintFiles } from '../../support/run.ts';
import { application, chart } from '../../support/samples.ts';
import { archiveOf, configMap, describeHelms, job, metadata, setFlag } from './support.ts';

const TTL = ['spec', 'ttlSecondsAfterFinished'];

describeHelms('the line of a rendered field', (render) => {
  const files = {
    'values.yaml':
      'keep: 60\nother: 60\nextra: {a: x, b: y}\nunused: {b: y}\nargs: [one]\nimage: {name: shop, tag: v12}',
    'templates/_a.tpl':
      '{{- define "labels" -}}\napp: shop\n{{- end }}\n{{- define "keep" }}{{ .Values.keep }}{{ end }}',
    'templates/a.yaml': `apiVersion: batch/v1
kind: Job
metadata:
  name: a
  labels:
    {{- include "labels" . | nindent 4 }}
  annotations:
    {{- toYaml .Values.extra | nindent 4 }}
spec:
  ttlSecondsAfterFinished: {{ include "keep" . }}
  backoffLimit: 60
  image: "{{ .Values.image.name }}:{{ .Values.image.tag }}"
  args:
    - run
    {{- range .Values.args }}
    - {{ . | quote }}
    {{- end }}
`,
  };

  it.each([
    [['kind'], ['app/templates/a.yaml:2']],
    [['metadata', 'labels', 'app'], ['app/templates/_a.tpl:2']],
    [
      ['metadata', 'annotations', 'b'],
      ['app/templates/a.yaml:7', 'app/values.yaml#extra.b'],
    ],
    [TTL, ['app/templates/a.yaml:10', 'app/values.yaml#keep']],
    [['spec', 'backoffLimit'], ['app/templates/a.yaml:11']],
    [
      ['spec', 'image'],
      ['app/templates/a.yaml:12', 'app/values.yaml#image.name', 'app/values.yaml#image.tag'],
    ],
    [
      ['spec', 'args', 1],
      ['app/templates/a.yaml:16', 'app/values.yaml#args.0'],
    ],
    [['spec', 'absent'], ['app/templates/a.yaml:9']],
  ])('traces %j', async (path, places) => {
    const { objects, trace } = await render(files);
    expect(await trace(objects[0].at(...path))).toEqual(places);
  });

  it('follows a large CRD', async () => {
    const crd = `{{- if true }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backups.example.com
spec:
  versions:
    - name: v1
      deprecationWarning: ${'x'.repeat(30_000)}
    - name: v2
      served: true
{{- end }}
`;
    const { objects, trace } = await render({ 'templates/crd.yaml': crd });
    expect(await trace(objects[0].at('spec', 'versions', 1, 'served'))).toEqual(['app/templates/crd.yaml:11']);
  });

  it.each([
    ['a variable', '{{ $v := .Values.image }}{{ $v.tag | upper }}'],
    ['a map that is handed to a helper', '{{ include "pick" (dict "from" .Values.image.tag) }}'],
    ['a merge', '{{ (merge (dict "name" "x") (deepCopy .Values.image)).tag }}'],
    ['`set`', '{{ $d := dict }}{{ $_ := set $d "t" .Values.image.tag }}{{ $d.t }}'],
    ['YAML and back', '{{ (tpl (toYaml .Values) . | fromYaml).image.tag }}'],
    ['a default', '{{ .Values.none | default (index .Values "image" "tag") | b64enc }}'],
  ])('follows a value through %s', async (_, action) => {
    const helper = '{{ define "pick" }}{{ .from }}{{ end }}';
    const chart = {
      'values.yaml': files['values.yaml'],
      'templates/_a.tpl': helper,
      'templates/a.yaml': configMap(`a: ${action}`),
    };
    const { data, trace } = await render(chart);
    expect(await trace(data.at('a'))).toEqual(['app/templates/a.yaml:6', 'app/values.yaml#image.tag']);
  });

  it('names the source that sets the value last', async () => {
    const ttlOf = async (request) => {
      const { objects, trace } = await render({ ...files, '../prod.yaml': 'keep: 5' }, request);
      return (await trace(objects[0].at(...TTL)))[1];
    };
    expect(await ttlOf({ valueFiles: ['prod.yaml'] })).toBe('prod.yaml#keep');
    expect(await ttlOf({ valueFiles: ['prod.yaml'], values: [setFlag('keep=7')] })).toBe('deploy.sh:1');
  });

  it('points at the values for a hook that they declare', async () => {
    const { objects, trace } = await render(
      { ...files, '../prod.yaml': 'extra: {helm.sh/hook: pre-install}' },
      { valueFiles: ['prod.yaml'] },
    );
    expect(await trace(objects[0].annotation('helm.sh/hook'))).toEqual([
      'prod.yaml#extra.helm.sh/hook',
      'app/templates/a.yaml:7',
    ]);
  });

  it('finds the include behind a field of a helper', async () => {
    const { objects, trace } = await render(files);
    expect(await trace(callerOf(objects[0].label('app')))).toEqual([
      'app/templates/a.yaml:6',
      'app/templates/_a.tpl:2',
    ]);
  });

  it('tells the documents of one template apart', async () => {
    const { objects, trace } = await render({
      'templates/a.yaml': `${job('a')}---\n${job('b', '  ttlSecondsAfterFinished: 1\n')}`,
    });
    expect(await trace(objects[1].at(...TTL))).toEqual(['app/templates/a.yaml:13']);
  });

  it('traces a file with CRLF and a byte-order mark', async () => {
    const { data, trace } = await render({
      'templates/a.yaml': `\uFEFF${configMap('a: é\nb: c').replaceAll('\n', '\r\n')}`,
    });
    expect(await trace(data.at('b'))).toEqual(['app/templates/a.yaml:7']);
  });

  const packaged = {
    'Chart.yaml': metadata('app', 'dependencies: [{name: sub-db, version: 1.0.0}]'),
    'charts/sub-db-1.0.0.tgz': archiveOf({
      'sub-db/Chart.yaml': metadata('sub-db'),
      'sub-db/values.yaml': 'keep: 30',
      'sub-db/templates/a.yaml': job('a-{{ now | unixEpoch }}', '  ttlSecondsAfterFinished: {{ .Values.keep }}\n'),
    }),
  };

  it('points at the dependency for a fault in a packaged subchart', async () => {
    const { objects, trace, show } = await render(packaged);
    const dependency = 'app/Chart.yaml#dependencies.0.name';
    expect((await trace(objects[0].at(...TTL)))[0]).toBe(dependency);
    expect(show(objects[0].at('metadata', 'name').derivation.unstable.calls[0].origin)).toBe(dependency);
  });

  it('points at the value instead, where one outside the package feeds the field', async () => {
    const { objects, trace } = await render({ ...packaged, 'values.yaml': 'sub-db: {keep: 5}' });
    expect((await trace(objects[0].at(...TTL)))[0]).toBe('app/values.yaml#sub-db.keep');
  });
});

describe('a call in a packaged library', () => {
  it('is reported where the user can act: in their own template, or at the dependency that writes the field', async () => {
    const result = await lintFiles({
      'app/Chart.yaml': metadata('app', 'dependencies:\n- {name: lib, version: 1.0.0}\n- {name: db, version: 1.0.0}'),
      'app/templates/a.yaml': job('a-{{ include "stamp" . }}'),
      'app/charts/lib-1.0.0.tgz': archiveOf({
        'lib/Chart.yaml': metadata('lib', 'type: library'),
        'lib/templates/_a.tpl': '{{ define "stamp" }}{{ now | unixEpoch }}{{ end }}',
      }),
      'app/charts/db-1.0.0.tgz': archiveOf({
        'db/Chart.yaml': metadata('db'),
        'db/templates/a.yaml': job('b-{{ include "stamp" . }}'),
      }),
    });
    expect(briefly(result).filter((finding) => finding.includes('helm/'))).toEqual([
      'warning helm/job-name-unstable app/Chart.yaml:6',
      'warning helm/job-name-unstable app/templates/a.yaml:4',
    ]);
  });
});

describe('a value that an app of apps passes on', () => {
  it.each(['values: |', 'valuesObject:'])('in `%s` is traced to the values of that chart', async (key) => {
    const helm = `    helm:\n      ${key}\n        {{- toYaml .values | nindent 8 }}\n`;
    const template = application({ name: '{{ .name }}', path: '{{ .name }}' }).replace('  destination:', `${helm}$&`);
    const files = {
      ...chart('apps', {
        'values.yaml': 'apps:\n- name: web\n  values:\n    keep: 60\n- name: shop\n  values:\n    keep: 60\n',
        'templates/apps.yaml': `{{- range .Values.apps }}\n---\n${template}{{- end }}\n`,
      }),
      ...chart('web', {}),
      ...chart('shop', { 'templates/job.yaml': job('a', '  ttlSecondsAfterFinished: {{ .Values.keep }}\n') }),
    };
    const { findings } = await lintFiles(files, { paths: ['apps/values.yaml'] });
    const { related } = findings.find(({ rule }) => rule === 'argo/job-ttl');
    expect(related.filter(({ file }) => file === 'apps/values.yaml')).toMatchObject([
      { line: 7, label: 'the value apps[1].values.keep' },
    ]);
  });
});
