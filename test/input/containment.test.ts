import { chmodSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, relative } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { makeDirectory, makeRepository, writeFiles } from '../support/repository.ts';
import { synclint } from '../support/run.ts';
import { application, chart, job, kustomization } from '../support/samples.ts';
import { describeWith } from '../support/tools.ts';

const MARK = 'from-outside';
const withHelm = (options) => application({ path: 'chart' }).replace('    path:', `    helm: ${options}\n    path:`);
const CHART = chart('chart', { 'templates/job.yaml': job({ name: '{{ .Values.name | default "own" }}' }) });

/** All that linting and rendering print. */
async function printed(cwd) {
  const runs = [await synclint(cwd, ['--verbose']), await synclint(cwd, ['render'])];
  return runs.map(({ stdout, stderr }) => stdout + stderr).join('');
}

describeWith(['helm', 'kustomize'], "a stranger's repository", () => {
  it('has nothing in it executed', async () => {
    const proof = makeDirectory();
    const plugin = `apiVersion: acme/v1\nkind: Run\nmetadata:\n  name: run\n  annotations:\n    config.kubernetes.io/function: "exec: { path: ./run.sh }"\n`;
    const script = `#!/bin/sh\ntouch ${proof}/script\n`;
    const cwd = makeRepository({
      ...CHART,
      'run.sh': script,
      'app/run.sh': script,
      'app/kustomization.yaml': 'generators: [plugin.yaml]\ntransformers: [plugin.yaml]\n',
      'app/plugin.yaml': plugin,
      'clusters/app.yaml': kustomization(),
      'clusters/plugin.yaml': application().replace('    path:', '    plugin: { name: ./run.sh }\n    path:'),
      'deploy.sh': 'helm install "a$(./run.sh)" ./chart --post-renderer ./run.sh --set a=`./run.sh`\n',
      Makefile: 'A := $(shell ./run.sh)\nall:\n\thelm install b ./chart --set a=$(A)\n',
      'helmfile.yaml.gotmpl': `releases:\n  - name: c{{ exec "./run.sh" (list) }}\n    chart: ./chart\n    postRenderer: ./run.sh\n    hooks: [{ events: [prepare], command: ./run.sh }]\n`,
      '.synclint.js': `require('fs').writeFileSync('${proof}/config', '')`,
    });
    for (const file of ['run.sh', 'app/run.sh']) chmodSync(join(cwd, file), 0o755);
    expect(await printed(cwd)).toContain('kind: Job');
    expect(readdirSync(proof)).toEqual([]);
  });

  it('opens no connection without --fetch', async () => {
    let connections = 0;
    const server = createServer((_, response) => response.end()).on('connection', () => connections++);
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => server.close());
    const url = `http://127.0.0.1:${server.address().port}`;
    const cwd = makeRepository({
      ...CHART,
      'chart/Chart.yaml': `${CHART['chart/Chart.yaml']}dependencies: [{ name: db, version: 1.0.0, repository: "${url}" }]\n`,
      'app/kustomization.yaml': `resources: ["${url}/a.yaml", "${url}/b.git//c"]\nopenapi: { path: "${url}/d" }\n`,
      'inflated/kustomization.yaml': `helmCharts: [{ name: db, repo: "${url}" }]\n`,
      'clusters/app.yaml': kustomization(),
      'clusters/inflated.yaml': application({ name: 'inflated', path: 'inflated' }),
      'clusters/remote.yaml': application({ name: 'remote', path: 'elsewhere', repoURL: `${url}/e.git` }),
      'clusters/values.yaml': withHelm(`{ valueFiles: ["${url}/f.yaml"] }`),
      'deploy.sh': `helm install a ${url}/g.tgz\nhelm install b ./chart -f ${url}/h.yaml --dependency-update\n`,
    });
    expect(await printed(cwd)).toContain('gap:');
    expect(connections).toBe(0);
  });

  describe.each(['..', 'an absolute path', 'a link'])('reads nothing outside through %s', (way) => {
    it.each([
      ['a Flux path', (out) => ({ 'k.yaml': kustomization({ path: out }) })],
      ['an Argo CD path', (out) => ({ 'a.yaml': application({ path: out }) })],
      ['a resource', (out) => ({ 'kustomization.yaml': `resources: [${out}/job.yaml]\n` })],
      [
        'a generator',
        (out) => ({ 'kustomization.yaml': `configMapGenerator: [{ name: a, files: [${out}/job.yaml] }]\n` }),
      ],
      ['a values file', (out) => ({ ...CHART, 'deploy.sh': `helm install a ./chart -f ${out}/values.yaml\n` })],
      ['a --set-file', (out) => ({ ...CHART, 'deploy.sh': `helm install a ./chart --set-file name=${out}/name\n` })],
      ['custom rules', (out) => ({ '.synclint.yaml': `customRules: [${out}/values.yaml]\n` })],
    ])('in %s', async (_, filesFor) => {
      const outside = makeDirectory({
        'job.yaml': job({ name: MARK }),
        'values.yaml': `name: ${MARK}\n${MARK}: 1\n`,
        name: MARK,
      });
      const cwd = makeDirectory();
      symlinkSync(outside, join(cwd, 'link'));
      writeFiles(cwd, filesFor({ '..': relative(cwd, outside), 'an absolute path': outside, 'a link': 'link' }[way]));
      expect(await printed(cwd)).not.toContain(MARK);
    });
  });
});

it("reads nothing of Git's own directory", async () => {
  const cwd = makeRepository({
    'kustomization.yaml': 'configMapGenerator: [{ name: a, files: [a/config, .git/config] }]\n',
  });
  mkdirSync(join(cwd, 'a'));
  symlinkSync('../.git/config', join(cwd, 'a/config'));
  expect(existsSync(join(cwd, 'a/config'))).toBe(true);
  expect(await printed(cwd)).not.toContain('repositoryformatversion');
});
