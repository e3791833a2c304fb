import { describe, expect, it } from 'vitest';
import { showStandIns } from '../../../src/model/chart.ts';
import { makeDirectory } from '../../support/repository.ts';
import { briefly, lintFiles } from '../../support/run.ts';
import { describeWith, toolPath, withPath } from '../../support/tools.ts';
import { configMap, describePrograms, job, metadata, render, setFlag } from './support.ts';

const DECLINED = { 'templates/a.yaml': configMap('a: "{{ 2i }}"', 'a'), 'templates/b.yaml': configMap('b: c', 'b') };

describe('what the engine declines', () => {
  it('is a gap without helm', async () => {
    const chart = await withPath([], () => render(DECLINED), makeDirectory());
    expect([chart.failure, chart.gaps.map(({ reason }) => reason), chart.gaps[0].remedy]).toEqual([
      '',
      [expect.stringContaining('synclint does not implement the number 2i')],
      expect.stringContaining('install Helm'),
    ]);
  });
});

describeWith('helm', 'what the engine declines', () => {
  it('goes to helm', async () => {
    const chart = await withPath([toolPath('helm')], () => render(DECLINED));
    expect([chart.data.value, chart.gaps, chart.runs()]).toEqual([{ a: '(0+2i)' }, [], 1]);
  });

  it('is everything under `renderer: helm`, whose findings point at the file', async () => {
    const files = { 'app/Chart.yaml': metadata(), 'app/templates/a.yaml': configMap('a: 1') };
    const found = async (options) =>
      briefly(await withPath([toolPath('helm')], () => lintFiles(files, options))).filter((line) =>
        line.includes('k8s/'),
      );
    expect(await found({})).toEqual(['error k8s/schema app/templates/a.yaml:6']);
    expect(await found({ renderer: 'helm' })).toEqual(['error k8s/schema app/templates/a.yaml:1']);
  });
});

describePrograms('the helm program', (render) => {
  it('gets the values, with the integers that --set gives', async () => {
    const files = {
      'values.yaml': 'a: 1000000',
      'templates/a.yaml': configMap('a: "{{ .Values.a }} {{ .Values.b }}"'),
    };
    expect((await render(files, { values: [setFlag('b=1000000')] })).data.value).toEqual({ a: '1e+06 1000000' });
  });

  it.each([
    ['{{ nope }}', /^app\/templates\/a.yaml:6 function "nope" not defined/],
    ['{{ .Values.a.b }}', /^app\/templates\/a.yaml:6 .Values.a.b: nil pointer/],
    ['{{ required "give a" .Values.a }}', /^app\/templates\/a.yaml:6 give a$/],
    ['x: y', /^app\/templates\/a.yaml:1 the template does not write a valid manifest: mapping values/],
    ['{{ range .Values.key }}{{ end }}', /^app\/templates\/a.yaml:6 .*iterate over \*\*\*$/],
  ])('fails for %s', async (text, failure) => {
    const files = { 'values.yaml': 'key: hunter2', 'templates/a.yaml': configMap(`a: ${text}`) };
    expect((await render(files)).failure).toMatch(failure);
  });

  it('renders without a missing dependency, and without a template that lacks a value', async () => {
    const chart = await render(
      {
        'Chart.yaml': metadata(
          'app',
          'dependencies: [{name: db, version: 1.0.0, repository: "https://charts.example.com"}]',
        ),
        'templates/a.yaml': configMap('host: {{ include "db.host" . }}\nown: {{ include "own" . }}'),
        'templates/b.yaml': '{{ define "own" }}kept{{ end }}{{ .Values.db.auth.user }}',
      },
      { open: true },
    );
    expect([chart.data.at('host').unknown, chart.data.at('own').value, chart.gaps.length]).toEqual([true, 'kept', 3]);
  });

  it('shows what depends on the clock, chance, `lookup`, the revision and the version', async () => {
    const kept = 'kept: {{ dig "data" "kept" (randAlpha 20) (lookup "v1" "ConfigMap" "default" "config") }}';
    const { objects, data, charts } = await render({
      'templates/a.yaml': configMap(`${kept}\nlost: {{ randAlpha 20 }}`),
      'templates/b.yaml': [
        job('a-{{ now | unixEpoch }}'),
        job('b-{{ .Release.Revision }}'),
        job('c-{{ .Chart.Version }}'),
      ].join('---\n'),
    });
    expect(['kept', 'lost'].map((key) => data.at(key).derivation.unstable.guarded)).toEqual([true, false]);
    expect(objects.slice(1).map((object) => object.at('metadata', 'name').derivation)).toMatchObject([
      { unstable: { source: 'clock', calls: [{ name: 'now' }] } },
      { revision: true },
      { version: true },
    ]);
    expect(showStandIns(objects[1].name, charts)).toBe('a-<time>');
  });

  it('shows an object that it would drop for its hook', async () => {
    const { objects } = await render({ 'templates/a.yaml': job('a\n  annotations:\n    helm.sh/hook: preinstall') });
    expect(objects[0].annotation('helm.sh/hook').value).toBe('preinstall');
  });
});
