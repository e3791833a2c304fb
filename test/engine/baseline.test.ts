import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { lint } from '../../src/index.ts';
import { commitAll, makeRepository, writeFiles } from '../support/repository.ts';
import { briefly, synclint } from '../support/run.ts';
import { fluxApp, job, kustomization } from '../support/samples.ts';

const FILE = 'baseline.json';
const USE = ['--baseline', FILE];
const read = (cwd) => readFileSync(join(cwd, FILE), 'utf8');
const filesIn = (cwd) => JSON.parse(read(cwd)).findings.map(({ file }) => file);

async function baselined(files = {}) {
  const cwd = makeRepository(fluxApp(files));
  expect((await synclint(cwd, [...USE, '--update-baseline'])).status).toBe(0);
  return cwd;
}

function change(cwd, files) {
  writeFiles(cwd, files);
  commitAll(cwd);
}

// Users keep these files, so this text must go on matching: it pins the format and the fingerprint.
const VERSION_1 = `{
  "version": 1,
  "findings": [
    {"fingerprint":"870f811e77b287a81b69b60c2f97ab6170d5212f255be0578c42d751e7a206c4","rule":"flux/job-ttl","file":"app/job.yaml","object":"Job/migrate"}
  ]
}
`;

it('writes and reads version 1', async () => {
  expect(read(await baselined())).toBe(VERSION_1);
  const result = await lint({ cwd: makeRepository(fluxApp({ [FILE]: VERSION_1 })), baseline: FILE });
  expect(result).toMatchObject({ findings: [], stale: [], summary: { baselined: 1 } });
});

it('survives moved lines, another value and another cluster, and reports only what is new', async () => {
  const cwd = await baselined();
  change(cwd, {
    'app/job.yaml': `${job({ name: 'seed' })}---\n# moved\n${job({ spec: '  ttlSecondsAfterFinished: 5\n' })}`,
    'clusters/staging/app.yaml': kustomization(),
  });
  const result = await lint({ cwd, baseline: FILE });
  expect(briefly(result)).toEqual(['warning flux/job-ttl app/job.yaml:7']);
  expect(result.findings[0].object).toBe('Job default/seed');
  expect(result.stale).toEqual([]);
});

it('reports a stale entry without failing or writing, and drops it on update', async () => {
  const cwd = await baselined();
  const before = read(cwd);
  change(cwd, { 'app/job.yaml': '' });
  const { status, stdout } = await synclint(cwd, USE);
  expect([status, read(cwd)]).toEqual([0, before]);
  expect(stdout).toContain('stale: flux/job-ttl at app/job.yaml Job/migrate');
  await synclint(cwd, [...USE, '--update-baseline']);
  expect(filesIn(cwd)).toEqual([]);
});

it('keeps entries outside a PATH', async () => {
  const cwd = await baselined({ 'app/seed.yaml': job({ name: 'seed' }) });
  change(cwd, { 'app/job.yaml': '', 'app/seed.yaml': '' });
  await synclint(cwd, [...USE, '--update-baseline', 'app/job.yaml']);
  expect(filesIn(cwd)).toEqual(['app/seed.yaml']);
});

it('keeps entries that a failed build hides', async () => {
  const cwd = await baselined();
  change(cwd, { 'app/kustomization.yaml': 'resources: [missing.yaml, job.yaml]\n' });
  await synclint(cwd, [...USE, '--update-baseline']);
  expect(filesIn(cwd)).toContain('app/job.yaml');
});

it('never records a finding about a change', async () => {
  const cwd = makeRepository({
    'clusters/prod/app.yaml': kustomization(),
    '@base/app/job.yaml': job({ spec: '' }),
    '@new/app/job.yaml': job({ spec: '' }).replace('1.4.0', '1.5.0'),
  });
  const result = await lint({ cwd, base: 'HEAD~1', baseline: FILE, updateBaseline: true });
  expect(briefly(result)).toEqual(['error k8s/immutable-change app/job.yaml:12']);
  expect(read(cwd)).not.toContain('immutable-change');
});

it.each([
  ['cut short', '{"version": 1, "findings": [', 'damaged'],
  ['empty', '', 'damaged'],
  ['in conflict', '<<<<<<< HEAD\n', 'merge conflict'],
  ['of another shape', '{"version": 1, "findings": [{"rule": 1}]}', 'each finding needs'],
  ['from a later release', '{"version": 2, "findings": []}', 'upgrade synclint'],
])('refuses a file that is %s, and does not overwrite it', async (_, text, cause) => {
  const cwd = makeRepository(fluxApp({ [FILE]: text }));
  const { status, stderr } = await synclint(cwd, [...USE, '--update-baseline']);
  expect([status, read(cwd)]).toEqual([2, text]);
  expect(stderr).toMatch(new RegExp(`^synclint: baseline.json: .*${cause}.*\n$`));
});

it('refuses a missing file unless it is being created', async () => {
  const { status, stderr } = await synclint(makeRepository(fluxApp()), USE);
  expect([status, stderr]).toEqual([2, expect.stringContaining('create it with --update-baseline')]);
});
