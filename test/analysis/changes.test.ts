import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { create } from 'tar';
import { describe, expect, it } from 'vitest';
import { makeDirectory, makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';

async function lintChange(directory: string) {
  const { stdout } = await synclint(directory, ['--base', 'HEAD~1', '--format', 'json']);
  const { findings, gaps } = JSON.parse(stdout);
  return {
    refused: findings.filter(({ rule }) => rule === 'k8s/immutable-change').map(({ sourceLine }) => sourceLine.trim()),
    unjudged: gaps.map(({ reason }) => reason).filter((reason) => reason.includes('is not judged')),
  };
}

const job = (argument: string) => `apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: shop, args: ["${argument}"]}]
`;

it('a unit that does not build at the base is a gap', async () => {
  const directory = makeRepository({
    'cluster/app.yaml': `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: app, namespace: flux-system}
spec: {interval: 1m, path: ./app, prune: true, sourceRef: {kind: GitRepository, name: flux-system}}
`,
    '@base/app/kustomization.yaml': 'resources: [job.yaml, missing.yaml]',
    '@new/app/kustomization.yaml': 'resources: [job.yaml]',
    '@base/app/job.yaml': job('old'),
    '@new/app/job.yaml': job('new'),
  });
  expect(await lintChange(directory)).toEqual({ refused: [], unjudged: [expect.stringContaining('missing.yaml')] });
});

describe('a dependency that Git does not track', () => {
  const chart = (version: string) =>
    `apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{name: db, version: ${version}, repository: https://charts.example.com}]\n`;

  /** The Job shows a default of the dependency, which only the work tree has. */
  function withArchive(files: Record<string, string>): string {
    const directory = makeRepository({
      '.gitignore': '*.tgz',
      'chart/templates/job.yaml': job('{{ (.Values.db).port }} {{ .Values.mode }}'),
      ...files,
    });
    const cwd = makeDirectory({
      'db/Chart.yaml': 'apiVersion: v2\nname: db\nversion: 2.0.0\n',
      'db/values.yaml': 'port: 5432\n',
    });
    mkdirSync(join(directory, 'chart/charts'));
    create({ sync: true, gzip: true, cwd, file: join(directory, 'chart/charts/db-2.0.0.tgz') }, ['db']);
    return directory;
  }

  it('serves the base too, if that asks for the same one', async () => {
    const values = { '@base/chart/values.yaml': 'mode: quick\n', '@new/chart/values.yaml': 'mode: slow\n' };
    const directory = withArchive({ 'chart/Chart.yaml': chart('2.0.0'), ...values });
    expect(await lintChange(directory)).toEqual({ refused: ['mode: slow'], unjudged: [] });
  });

  it('leaves a gap, and no false finding, if the base asks for another', async () => {
    const directory = withArchive({
      '@base/chart/Chart.yaml': chart('1.0.0'),
      '@new/chart/Chart.yaml': chart('2.0.0'),
    });
    expect(await lintChange(directory)).toEqual({ refused: [], unjudged: [expect.stringContaining('db')] });
  });
});
