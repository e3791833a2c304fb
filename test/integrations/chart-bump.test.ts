/** The CI that `init` writes, on a pull request that bumps a chart. */
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { gitlabJobText, workflowText } from '../../src/workspace/init/templates.ts';
import { packChart, startRepository } from '../fetch/servers.ts';
import { fluxSource, helmRelease } from '../fetch/support.ts';
import { makeRunner, runAction, TOKEN } from '../support/action.ts';
import { CLI } from '../support/built.ts';
import { startForge } from '../support/forge.ts';
import { snippetWith, startShell } from '../support/project.ts';
import { commitAll, git, makeDirectory, makeRepository, writeFiles } from '../support/repository.ts';
import { synclint } from '../support/run.ts';

const PASSWORD = 'password-of-the-charts';
const CLAIM = `apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: uploads}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`;

/** Every version has a fault that only a download shows: `colour` is a value that it never reads. */
const shop = (version, templates) =>
  packChart('shop', version, {
    'values.yaml': 'color: red\n',
    'templates/config.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop}\ndata: {color: {{ .Values.color }}, of: v${version}}\n`,
    ...templates,
  });

/** A repository in which `init` has run. Version 2 of its chart has no claim, and the archive of version 3 is lost. */
async function adopted(ci) {
  const withClaim = { 'templates/claim.yaml': CLAIM };
  const charts = [shop('1.0.0', withClaim), shop('1.0.1', withClaim), shop('2.0.0'), { ...shop('3.0.0'), url: 'lost' }];
  const server = await startRepository(
    charts,
    undefined,
    ({ headers }, response) =>
      headers.authorization !== `Basic ${btoa(`me:${PASSWORD}`)}` && response.writeHead(401).end(),
  );
  const releaseAt = (version) => ({
    'apps/shop.yaml':
      fluxSource('HelmRepository', 'acme', `url: 'http://me:${PASSWORD}@${server.host}'`) +
      helmRelease(
        'shop',
        `chart: {spec: {chart: shop, version: ${version}, sourceRef: {kind: HelmRepository, name: acme}}}\n  values: {colour: blue}`,
      ),
  });
  const cwd = makeRepository(releaseAt('1.0.0'));
  await synclint(cwd, ['init', '--ci', ci, '--from', 'tools/synclint@v1']);
  commitAll(cwd);
  const base = git(cwd, 'rev-parse', 'HEAD').trim();
  const bump = (version) => {
    writeFiles(cwd, releaseAt(version));
    commitAll(cwd);
  };
  return { cwd, base, bump, server, forge: await startForge() };
}

describe('on GitHub', () => {
  async function pullRequest() {
    const { cwd, base, bump, forge } = await adopted('github');
    const workflow = parse(readFileSync(join(cwd, '.github/workflows/synclint.yaml'), 'utf8'));
    const runner = makeRunner();
    const push = (version, inputs = {}) => {
      bump(version);
      return runAction(cwd, {
        inputs: { ...workflow.jobs.synclint.steps[1].with, ...inputs },
        event: 'pull_request',
        payload: { pull_request: { number: 7, base: { sha: base } } },
        env: forge.github,
        runner,
      });
    };
    return { push, forge };
  }

  it('fails only on the bump that deletes a claim, and keeps one comment up to date', async () => {
    const { push, forge } = await pullRequest();
    expect(await push('1.0.0')).toMatchObject({ status: 0, uploaded: undefined });
    expect(forge.comments).toEqual([]);
    expect((await push('1.0.0', { args: '' })).output).toContain('helm/values-unused');

    const failed = await push('2.0.0');
    expect(failed).toMatchObject({ status: 1, summaries: { lint: expect.stringContaining('k8s/prunes-data') } });
    expect(failed.summaries.diff).toMatch(/PersistentVolumeClaim.*uploads/);
    expect(forge.comments).toMatchObject([{ body: expect.stringContaining(failed.summaries.diff.trim()) }]);
    expect(JSON.stringify([failed, forge.comments])).not.toMatch(new RegExp(`${PASSWORD}|${TOKEN}`));

    await push('2.0.0', { args: '--no-such-option' });
    expect(forge.comments).toMatchObject([{ body: expect.stringContaining('could not work out') }]);
    expect((await push('1.0.0')).status).toBe(0);
    expect(forge.comments).toMatchObject([{ body: expect.stringMatching(/no changes/i) }]);
  });

  it("passes a harmless bump of Renovate's, and fails one that it could not see", async () => {
    const { push } = await pullRequest();
    const args = parse(snippetWith('docs/integrations.md', 'yaml', 'renovate/')).args.replace(/\$.*&& '(\S+)'.*/, '$1');
    expect((await push('1.0.1', { args })).status).toBe(0);
    expect([(await push('3.0.0')).status, (await push('3.0.0', { args })).status]).toEqual([0, 1]);
  });
});

it('on GitLab, fails on the bump that deletes a claim, with its reports and one note', async () => {
  const { cwd, base, bump, server, forge } = await adopted('gitlab');
  const job = parse(readFileSync(join(cwd, '.gitlab-ci.yml'), 'utf8')).synclint;
  const bin = makeDirectory();
  symlinkSync(CLI, join(bin, 'synclint'));
  const variables = Object.entries(job.variables).map(([name, value]) => `export ${name}="${value}"`);
  const push = (version, env = {}) => {
    git(cwd, 'clean', '-qfd');
    bump(version);
    return startShell(cwd, [...variables, ...job.script].join('\n'), {
      PATH: [bin, process.env.PATH].join(delimiter),
      CI_PROJECT_DIR: cwd,
      CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
      SYNCLINT_TOKEN: TOKEN,
      ...forge.gitlab,
      ...env,
    });
  };
  const read = (file) => readFileSync(join(cwd, file), 'utf8');

  expect(await push('1.0.1')).toMatchObject({ status: 0 });
  expect(await push('2.0.0')).toMatchObject({ status: 1 });
  for (const report of Object.values(job.artifacts.reports)) expect(read(report)).toContain('k8s/prunes-data');
  expect(read(job.artifacts.paths[0])).toContain('uploads');
  expect(forge.comments).toMatchObject([{ body: expect.stringContaining(read(job.artifacts.paths[0]).trim()) }]);
  expect([readdirSync(join(cwd, job.cache.paths[0])).length, server.downloads().length]).toEqual([3, 3]);

  const onMain = { CI_MERGE_REQUEST_DIFF_BASE_SHA: '', CI_MERGE_REQUEST_IID: '' };
  expect(await push('2.0.0', onMain)).toMatchObject({ status: 0 });
  expect(forge.writes).toEqual(['POST', 'PUT']);
});

it('is what the manual shows', () => {
  expect(snippetWith('docs/integrations.md', 'yaml', 'merge_group')).toBe(workflowText('OWNER/synclint@REF', 'main'));
  expect(snippetWith('docs/integrations.md', 'yaml', 'codequality')).toBe(gitlabJobText('URL#REF'));
});
