import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import * as rules from '../../rules/index.ts';
import { lint } from '../../src/index.ts';
import { lintWith } from '../../src/workspace/lint.ts';
import { makeDirectory, makeRepository } from '../support/repository.ts';
import { briefly, lintFiles } from '../support/run.ts';
import { application, chart, fluxApp, job, kustomization, WRONG_HEALTH_CHECK } from '../support/samples.ts';

const TTL = 'warning flux/job-ttl app/job.yaml:7';

it('gives one finding for a base that many units share', async () => {
  const clusters = ['a', 'b', 'c'].map((name) => [`clusters/${name}/app.yaml`, kustomization({ name })]);
  const result = await lintFiles({ ...Object.fromEntries(clusters), 'app/job.yaml': job() });
  expect(briefly(result)).toEqual([TTL]);
  expect(result.findings[0].units).toEqual(['a', 'b', 'c'].map((name) => `Kustomization flux-system/${name}`));
});

it('names the clusters only where a unit of the same name is sound in another', async () => {
  const bootstrapped = (name, path) => ({
    [`clusters/${name}/flux-system/gotk-sync.yaml`]: kustomization({ name: 'flux-system', path: `./clusters/${name}` }),
    [`clusters/${name}/app.yaml`]: kustomization({ path }),
  });
  const clustersOf = async (stagingPath) => {
    const apps = { 'app/job.yaml': job(), 'empty/kustomization.yaml': 'resources: []\n' };
    const { findings } = await lintFiles({
      ...apps,
      ...bootstrapped('prod', './app'),
      ...bootstrapped('staging', stagingPath),
    });
    return findings.find(({ rule }) => rule === 'flux/job-ttl').clusters;
  };
  expect(await clustersOf('./empty')).toEqual(['clusters/prod']);
  expect(await clustersOf('./app')).toEqual([]);
});

it('gives each deployer of one Job its own finding', async () => {
  const result = await lintFiles(fluxApp({ 'argocd/app.yaml': application() }));
  expect(briefly(result)).toEqual(['warning argo/job-ttl app/job.yaml:7', TTL]);
});

it('gives equal findings different fingerprints', async () => {
  const twice = kustomization({ spec: WRONG_HEALTH_CHECK + WRONG_HEALTH_CHECK.replace(/.*\n/, '') });
  const { findings } = await lintFiles(fluxApp({ 'clusters/prod/app.yaml': twice }));
  expect(new Set(findings.map(({ fingerprint }) => fingerprint)).size).toBe(3);
});

it('leaves out what the base revision has with --new-only', async () => {
  const files = {
    'clusters/prod/app.yaml': kustomization(),
    '@base/app/job.yaml': job(),
    '@new/app/job.yaml': `${job({ name: 'seed' })}---\n${job()}`,
  };
  const { findings, summary } = await lintFiles(files, { base: 'HEAD~1', newOnly: true });
  expect([findings.map(({ object }) => object), summary.old]).toEqual([['Job default/seed'], 1]);
});

it('names the rule and object of an internal error, and keeps every other finding', async () => {
  const fragile = {
    id: 'acme/fragile',
    level: 'note',
    messages: { seen: { problem: 'seen' } },
    *checkObject({ object, unit }) {
      if (object.name === 'migrate') throw new TypeError('oops');
      yield { message: 'seen', at: object, unit, object };
    },
  };
  const cwd = makeRepository(
    fluxApp({
      'clusters/prod/zoo.yaml': kustomization({ name: 'zoo', path: './zoo' }),
      'zoo/job.yaml': job({ name: 'feed' }),
    }),
  );
  const result = await lintWith([fragile, rules.fluxJobTtl], { cwd });
  expect(result.internalErrors).toEqual([
    'rule acme/fragile failed on Job default/migrate of Kustomization flux-system/app: oops',
  ]);
  expect(briefly(result)).toEqual([TTL, 'note acme/fragile zoo/job.yaml:1', 'warning flux/job-ttl zoo/job.yaml:7']);
});

describe('a PATH narrows what is reported, not what is read', () => {
  const files = fluxApp({ 'clusters/prod/app.yaml': kustomization({ spec: WRONG_HEALTH_CHECK }), 'docs/a.md': '' });
  const CHECK = 'error flux/health-check-api-version clusters/prod/app.yaml:14';

  it.each([
    ['clusters', [CHECK]],
    ['app/job.yaml', [TTL, CHECK]],
    ['docs', []],
  ])('%s', async (path, expected) => {
    expect(briefly(await lintFiles(files, { paths: [path] }))).toEqual(expected);
  });

  it('keeps fingerprints', async () => {
    const cwd = makeRepository(files);
    expect((await lint({ cwd, paths: ['clusters'] })).findings).toEqual((await lint({ cwd })).findings.slice(1));
  });

  it('takes the current directory as the repository outside Git, if it holds the PATH', async () => {
    const cwd = makeDirectory(fluxApp());
    expect(briefly(await lint({ cwd, paths: ['app'] }))).toEqual([TTL]);
    expect(briefly(await lint({ cwd: makeDirectory(), paths: [join(cwd, 'app')] }))).toEqual([
      'warning k8s/job-ttl job.yaml:7',
    ]);
  });

  describe('among charts', () => {
    it('renders only the chart that it names', async () => {
      const named = (name) =>
        chart(name, { 'templates/job.yaml': job({ name: `${name}-{{ .Release.Revision }}`, spec: '' }) });
      const runs = async (files) => {
        const totals = [];
        await lintFiles(files, { paths: ['a'], cache: false, onProgress: (_, total) => totals.push(total) });
        return Math.max(...totals);
      };
      expect(await runs({ ...named('a'), ...named('b'), ...named('c') })).toBe(await runs(named('a')));
    });
  });
});
