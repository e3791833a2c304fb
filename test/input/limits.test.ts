import { mkdirSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { lint } from '../../src/index.ts';
import { runBuilt } from '../support/built.ts';
import { makeDirectory } from '../support/repository.ts';
import { briefly } from '../support/run.ts';
import { application, chart, fluxApp, job, kustomization } from '../support/samples.ts';

const MIB = 1024 * 1024;
const nested = (levels) => `x: ${'['.repeat(levels - 1)}${']'.repeat(levels - 1)}\n`;
const bomb = Array.from({ length: 9 }, (_, n) => `l${n + 1}: &l${n + 1} [${Array(10).fill(`*l${n}`)}]\n`).join('');

const PAST = [
  ['nesting', 'limit of 200 levels', nested(201)],
  ['nesting that would overflow the stack', 'limit of 200 levels', nested(100_000)],
  ['an alias cycle', 'limit of 200 levels', 'x: &x [*x]\n'],
  ['alias expansion', 'limit of 1,000,000 nodes', `l0: &l0 a\n${bomb}`],
];

function lintInSmallHeap(cwd) {
  const { stdout, stderr } = runBuilt(cwd, ['--format', 'json'], { nodeOptions: ['--max-old-space-size=512'] });
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

describe.each([
  ['Flux', { 'clusters/app.yaml': kustomization() }, undefined],
  [
    'Argo CD',
    { 'clusters/app.yaml': application(), '.synclint.yaml': 'sources: { https://github.com/acme/fleet: . }' },
    undefined,
  ],
  ['a PATH', {}, ['app/job.yaml']],
])('under %s', (_, files, paths) => {
  const unreadable = (limit) => [{ rule: 'input/unreadable', message: expect.stringContaining(limit) }];

  it.each(PAST)('%s names the %s', async (_, limit, text) => {
    const cwd = makeDirectory({ ...files, 'app/job.yaml': job() + text });
    expect((await lint({ cwd, paths })).findings).toMatchObject(unreadable(limit));
  });

  it('a large file names the limit of 64 MiB', async () => {
    const cwd = makeDirectory({ ...files, 'app/job.yaml': job() });
    truncateSync(join(cwd, 'app/job.yaml'), 64 * MIB + 1);
    expect((await lint({ cwd, paths })).findings).toMatchObject(unreadable('limit of 64 MiB'));
  });

  it('200 levels are read', async () => {
    const { findings } = await lint({ cwd: makeDirectory({ ...files, 'app/job.yaml': job() + nested(200) }), paths });
    expect(findings).toMatchObject([{ rule: expect.stringMatching(/job-ttl$/) }]);
  });
});

it('holds standard input to the same size', async () => {
  const { findings } = await lint({ cwd: makeDirectory(), stdin: Buffer.alloc(64 * MIB + 1, '#') });
  expect(findings[0].message).toContain('limit of 64 MiB');
});

it('names a cycle of kustomizations', async () => {
  const cwd = makeDirectory(
    fluxApp({ 'app/kustomization.yaml': 'resources: [job.yaml, ../b]', 'b/kustomization.yaml': 'resources: [../app]' }),
  );
  expect((await lint({ cwd })).findings).toMatchObject([{ message: expect.stringContaining('cycle: app → b → app') }]);
});

it('ends links that fan out or loop', async () => {
  const cwd = makeDirectory({ 'job.yaml': job() });
  for (let level = 0; level <= 40; level++) mkdirSync(join(cwd, `d${level}`));
  for (let level = 0; level < 40; level++) {
    for (const name of ['a', 'b']) symlinkSync(`../d${level + 1}`, join(cwd, `d${level}`, name));
  }
  symlinkSync('.', join(cwd, 'd40/self'));
  expect((await lint({ cwd })).findings).toHaveLength(1);
});

it('finds the line in a document of 900,000 nodes, in a heap of 512 MB', () => {
  const padding = `x:\n${Array.from({ length: 900_000 }, (_, n) => `  k${n}: v\n`).join('')}`;
  const result = lintInSmallHeap(makeDirectory(fluxApp({ 'app/job.yaml': padding + job() })));
  expect(briefly(result)).toEqual(['warning flux/job-ttl app/job.yaml:900008']);
});

it('quotes only the start of a very long line', async () => {
  const long = job({ spec: `  ttlSecondsAfterFinished: 60 # ${'x'.repeat(MIB)}\n` });
  const { findings } = await lint({ cwd: makeDirectory(fluxApp({ 'app/job.yaml': long })) });
  expect(findings[0].sourceLine).toHaveLength(2000);
});

describe('in a chart', () => {
  it.each(PAST)('values with %s name the %s', async (_, limit, text) => {
    const cwd = makeDirectory(chart('app', { 'values.yaml': text, 'templates/job.yaml': job() }));
    expect((await lint({ cwd })).findings).toMatchObject([{ message: expect.stringContaining(limit) }]);
  });

  it('a render that writes too much names the limit', async () => {
    const cwd = makeDirectory(chart('app', { 'templates/a.yaml': `${job()}# {{ repeat ${65 * MIB} "a" }}\n` }));
    expect((await lint({ cwd })).findings).toMatchObject([{ message: expect.stringContaining('limit of 16 MiB') }]);
  });

  it('too many documents name the limit, once however many ci/ files there are', async () => {
    const files = { 'templates/a.yaml': '{{ range 30000 }}\n---\n# a{{ end }}', 'ci/a-values.yaml': 'a: 1' };
    const { findings, summary } = await lint({ cwd: makeDirectory(chart('app', files)) });
    expect(findings).toMatchObject([{ message: expect.stringContaining('limit of 20,000 documents') }]);
    expect(summary.units).toBe(1);
  });

  it('a helper that includes itself fails the build', async () => {
    const template = '{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}';
    const { findings } = await lint({ cwd: makeDirectory(chart('app', { 'templates/a.yaml': template })) });
    expect(findings).toMatchObject([
      { rule: 'input/build-failed', message: expect.stringMatching(/nested reference|limit/) },
    ]);
  });
});
