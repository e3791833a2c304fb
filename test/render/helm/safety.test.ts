import { chmodSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { diskTree } from '../../../src/host/disk-tree.ts';
import { runProgram } from '../../../src/host/programs.ts';
import { makeDirectory } from '../../support/repository.ts';
import { withPath } from '../../support/tools.ts';
import { archiveOf, configMap, describeHelms, describePrograms, metadata, render } from './support.ts';

vi.mock('../../../src/host/programs.ts', { spy: true });

afterEach(() => {
  vi.unstubAllEnvs();
});

/** A server of this test's own, on loopback, that records what it is asked. */
async function listen() {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.end('{}');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

function staysInside(render) {
  it('requests nothing that a schema or a dependency names', async () => {
    const { url, requests } = await listen();
    const subchart = (name, schema) => ({
      [`charts/${name}/Chart.yaml`]: metadata(name),
      [`charts/${name}/values.schema.json`]: schema,
    });
    const chart = await render({
      'Chart.yaml': metadata('app', `dependencies: [{name: db, version: 1.0.0, repository: "${url}"}]`),
      'values.schema.json': `{"$ref": "${url}/a"}`,
      ...subchart('escaped', `{"\\u0024ref": "${url}/b"}`),
      ...subchart('relative', `{"$id": "${url}/c", "$ref": "d"}`),
      ...subchart('meta', `{"$schema": "${url}/e"}`),
      'charts/packed-1.0.0.tgz': archiveOf({
        'packed/Chart.yaml': metadata('packed'),
        'packed/values.schema.json': `{"$ref": "${url}/f"}`,
      }),
      'templates/a.yaml': configMap('a: b'),
    });
    expect([requests, chart.failure, chart.objects.length]).toEqual([[], '', 1]);
  });

  it('reads nothing outside the repository, by a link, an archive or a schema', async () => {
    const outside = makeDirectory({ 'secret.txt': 'secret', 'never.json': 'false' });
    const linkpath = join(outside, 'secret.txt');
    const template = (name) => configMap('a: "{{ .Files.Get "link" }}"', name);
    const root = makeDirectory({
      'app/Chart.yaml': metadata(),
      'app/values.schema.json': JSON.stringify({ $ref: pathToFileURL(join(outside, 'never.json')) }),
      'app/templates/a.yaml': template('a'),
      'app/charts/sub.tgz': archiveOf({
        'sub/Chart.yaml': metadata('sub'),
        'sub/link': { type: 'SymbolicLink', linkpath },
        'sub/templates/a.yaml': template('b'),
      }),
    });
    symlinkSync(linkpath, join(root, 'app/link'));
    const { objects } = await render({}, { tree: diskTree(root) });
    expect(objects.map((object) => object.at('data', 'a').value)).toEqual(['', '']);
  });

  it("inherits none of the user's settings", async () => {
    vi.stubEnv('HELM_NAMESPACE', 'mine');
    vi.stubEnv('TZ', 'Asia/Tokyo');
    const { data } = await render({ 'templates/a.yaml': configMap('a: {{ .Release.Namespace }} {{ date "15" 0 }}') });
    expect(data.value).toEqual({ a: 'default 00' });
  });

  it("answers for the target's version and APIs", async () => {
    const has = (api) => `{{ .Capabilities.APIVersions.Has "${api}" }}`;
    const answers = `a: {{ .Capabilities.KubeVersion.Minor }} ${['batch/v1/CronJob', 'policy/v1beta1', 'example.com/v1'].map(has).join(' ')}`;
    const files = { 'templates/a.yaml': configMap(answers) };
    expect((await render(files)).data.value).toEqual({ a: '34 true false false' });
    expect((await render(files, { kubeVersion: '1.20.0', apiVersions: ['example.com/v1'] })).data.value).toEqual({
      a: '20 false true true',
    });
  });
}

describeHelms("a stranger's chart", staysInside);
describePrograms("a stranger's chart", staysInside);

describeHelms("a stranger's chart", (render) => {
  it('reads no variable and asks no name server', async () => {
    vi.stubEnv('TOKEN', 'secret');
    expect((await render({ 'templates/a.yaml': '{{ env "TOKEN" }}' })).failure).toMatch(/"env" is not defined/);
    const { data } = await render({ 'templates/a.yaml': configMap('a: "{{ getHostByName "localhost" }}"') });
    expect(data.value).toEqual({ a: '' });
  });

  it.each([
    ['{{ range 1000000 }}{{ range 1000000 }}{{ end }}{{ end }}', 'steps'],
    ['{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}', 'levels'],
    ['{{ $a := repeat 1000000 "a" }}{{ range 100 }}{{ $a }}{{ end }}', 'MiB'],
  ])('meets a named limit with %s, and is not handed to helm', async (text, unit) => {
    const chart = await render({ 'templates/a.yaml': text });
    expect(chart.failure).toMatch(
      new RegExp(`^app/templates/a.yaml:1 the template is stopped, as .* the limit of [\\d,]+ ${unit}`),
    );
    expect(chart.runs()).toBe(0);
  });

  it('is a gap if its templates pass the limit of steps only together', async () => {
    const heavy = '{{ range 600 }}{{ range 1000 }}{{ end }}{{ end }}';
    const chart = await render(Object.fromEntries([...'abcdefgh'].map((name) => [`templates/${name}.yaml`, heavy])));
    expect(chart.failure).toBe('');
    expect(chart.gaps).toMatchObject([
      { reason: expect.stringMatching(/3,000,000 steps/), remedy: 'run with --renderer helm' },
    ]);
    expect(chart.runs()).toBe(0);
  });

  it('is refused for the words of all its templates together', async () => {
    const text = `{{ if false }}{{ print ${'1 '.repeat(190_000)}}}{{ end }}`;
    const chart = await render({ 'templates/a.yaml': text, 'templates/b.yaml': text, 'templates/c.yaml': text });
    expect(chart.failure).toMatch(/^app\/templates\/c.yaml:1 .* the limit of 500,000 words/);
  });
});

describe.skipIf(process.platform === 'win32')('a helm that misbehaves (needs a POSIX shell)', () => {
  function withHelm(script, work) {
    const program = join(makeDirectory({ helm: `#!/bin/sh\n${script}\n` }), 'helm');
    chmodSync(program, 0o755);
    return withPath([program], work);
  }

  it('is a gap if it is Helm 2', async () => {
    const { gaps } = await withHelm('echo v2.17.0', () => render({}, { renderer: 'helm' }));
    expect(gaps.map(({ reason }) => reason)).toEqual([
      'chart app is not rendered, as the helm on PATH does not run as Helm 3 or 4',
    ]);
  });

  it('is ended at the time limit, which the failure names', async () => {
    const { runProgram: run } = await vi.importActual('../../../src/host/programs.ts');
    const hurried = (program, args, invocation) =>
      run(program, args, { ...invocation, ...(args[0] === 'template' && { timeoutMs: 50 }) });
    vi.mocked(runProgram).mockImplementation(hurried);
    onTestFinished(() => vi.mocked(runProgram).mockReset());
    const { failure } = await withHelm('[ "$1" = version ] && echo v4.0.0 || exec sleep 30', () =>
      render({}, { renderer: 'helm' }),
    );
    expect(failure).toBe('deploy.sh:1 rendering took longer than the limit of 60 s');
  });
});
