import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { Field } from '../../../src/model/field.ts';
import { startOf } from '../../../src/model/origin.ts';
import { archiveOf, configMap, describeHelms, metadata, render } from './support.ts';

const names = ({ objects }) => objects.map(({ name }) => name).sort();
const CRD = (name) =>
  `apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: ${name}}\n`;

describeHelms('the files of a chart', (render) => {
  it('honours .helmignore, and lists the rest as inputs', async () => {
    const chart = await render({
      '.helmignore': '*.bak\nold/\n/templates/b.*',
      'templates/a.yaml': configMap('a: b', 'a'),
      'templates/a.yaml.bak': '{{ nope }}',
      'templates/b.yaml': '{{ nope }}',
      'templates/old/c.yaml': '{{ nope }}',
      'templates/.hidden': '{{ nope }}',
    });
    expect(names(chart)).toEqual(['a']);
    expect(chart.inputs.toSorted()).toEqual(['app/.helmignore', 'app/Chart.yaml', 'app/templates/a.yaml']);
  });

  it('drops the byte-order mark of a template', async () => {
    const chart = await render({
      'templates/_name': '\uFEFFshop',
      'templates/a.yaml': configMap('name: {{ include "app/templates/_name" . }}'),
    });
    expect(chart.data.value).toEqual({ name: 'shop' });
  });

  it('reads a values.yaml in UTF-16 with a byte-order mark', async () => {
    const chart = await render({
      'values.yaml': Buffer.from('\uFEFFcity: Köln\n', 'utf16le'),
      'templates/a.yaml': configMap('city: {{ .Values.city }}'),
    });
    expect(chart.data.value).toEqual({ city: 'Köln' });
  });

  it('copies in a file:// dependency, and traces into it', async () => {
    const chart = await render({
      'Chart.yaml': metadata(
        'app',
        'dependencies: [{name: base, alias: web, version: 1.x, repository: "file://../base"}]',
      ),
      '../base/Chart.yaml': metadata('base'),
      '../base/templates/a.yaml': configMap('a: {{ .Chart.Name }}'),
    });
    expect([chart.data.value, chart.gaps]).toEqual([{ a: 'web' }, []]);
    expect(await chart.trace(chart.data.at('a'))).toEqual(['base/templates/a.yaml:6']);
    expect(chart.inputs).toContain('base/templates/a.yaml');
  });

  it('drops a missing dependency from requirements.yaml', async () => {
    const chart = await render({
      'Chart.yaml': 'apiVersion: v1\nname: app\nversion: 1.0.0',
      'requirements.yaml': 'dependencies: [{name: db, version: 1.0.0, repository: "file://../../db"}]',
      'templates/a.yaml': configMap('a: b'),
    });
    expect([...names(chart), ...chart.gaps.map(({ reason }) => reason)]).toEqual([
      'config',
      'dependency db is not vendored',
    ]);
  });

  it('renders a packaged chart', async () => {
    const archive = archiveOf({ 'web/Chart.yaml': metadata('web'), 'web/templates/a.yaml': configMap('a: b') });
    const chart = await render({ '../web.tgz': archive }, { chart: { kind: 'local', path: 'web.tgz' } });
    expect([names(chart), chart.inputs]).toEqual([['config'], ['web.tgz']]);
  });

  it('reads crds/ of the enabled charts, unless they are skipped', async () => {
    const files = {
      'Chart.yaml': metadata('app', 'dependencies: [{name: sub, version: 1.0.0, tags: [extra]}]'),
      'values.yaml': 'tags: {extra: false}',
      'crds/a.yaml': `${CRD('a')}---\n${CRD('b')}`,
      'charts/sub/Chart.yaml': metadata('sub'),
      'charts/sub/crds/c.yaml': CRD('c'),
    };
    const { objects } = await render(files);
    expect(objects.map(({ name, provenance }) => [name, provenance.chartCrd])).toEqual([
      ['a', true],
      ['b', true],
    ]);
    expect((await render(files, { skipCrds: true })).objects).toEqual([]);
  });

  it('takes other defaults and a version suffix', async () => {
    const files = {
      'values.yaml': 'a: own\nb: own',
      'templates/a.yaml': configMap('a: {{ .Values.a }}{{ .Values.b }} {{ .Chart.Version }}'),
    };
    const { data } = await render(files, {
      defaults: new Field({ a: 'other' }, startOf('x.yaml')),
      versionSuffix: 'abc',
    });
    expect(data.value).toEqual({ a: 'other 1.0.0+abc' });
  });
});

describe('a chart that cannot be read', () => {
  const top = { 'sub/Chart.yaml': metadata('sub') };
  const failureOf = async (archive) => (await render({ 'charts/sub-1.0.0.tgz': archive })).failure;

  it.each(['sub/../../x', '/tmp/x', 'sub/a/../../x', 'sub\\..\\..\\x'])(
    'refuses an archive that holds %s',
    async (path) => {
      expect(await failureOf(archiveOf({ ...top, [path]: 'x' }))).toMatch(/holds a path that leads out of it/);
    },
  );

  it('refuses what is no archive', async () => {
    expect(await failureOf('text')).toMatch(/not a gzipped tar archive/);
    expect(await failureOf(gzipSync(archiveOf(top)))).toMatch(/not a gzipped tar archive/);
  });

  it('names the limit for an archive that unpacks to more than 256 MiB', async () => {
    const member = gzipSync(Buffer.alloc(16 * 1024 * 1024), { level: 1 });
    expect(await failureOf(Buffer.concat(Array(17).fill(member)))).toMatch(/limit of 256 MiB/);
  });

  it('ends a cycle of file:// dependencies', async () => {
    const files = { 'Chart.yaml': metadata('app', 'dependencies: [{name: app, repository: "file://."}]') };
    expect((await render(files)).failure).toMatch(/form a cycle/);
  });

  it('gives a gap for a remote chart, without the password in its URL', async () => {
    const { gaps } = await render(
      {},
      { chart: { kind: 'remote', repository: 'https://u:secret@example.com/c', name: 'db' } },
    );
    expect(gaps).toMatchObject([
      { reason: 'chart db comes from https://example.com/c', remedy: expect.stringContaining('--fetch') },
    ]);
  });
});
