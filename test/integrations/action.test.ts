import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { forDiff, wordsOf } from '../../src/cli/action/args.ts';
import { workflowText } from '../../src/workspace/init/templates.ts';
import { action, runAction } from '../support/action.ts';
import { freshClone, INSTALL_TIMEOUT, projectFile, shell, snippets } from '../support/project.ts';
import { git, makeRepository } from '../support/repository.ts';
import { fluxApp, job, kustomization } from '../support/samples.ts';
import { describeWith, toolPath } from '../support/tools.ts';

/** Its last commit changes the image of a Job. */
const changedJob = (files = {}) =>
  makeRepository({
    'clusters/app.yaml': kustomization(),
    '@base/app/job.yaml': job({ spec: '' }),
    '@new/app/job.yaml': job({ spec: '' }).replace('1.4.0', '1.5.0'),
    ...files,
  });

describe('the steps', () => {
  it('build synclint, then summarise and upload although the lint fails', { timeout: INSTALL_TIMEOUT }, async () => {
    const cwd = makeRepository(fluxApp());
    expect(await runAction(cwd, { actionPath: freshClone() })).toMatchObject({
      status: 1,
      uploaded: ['flux/job-ttl'],
      summaries: { lint: expect.stringContaining('app/job.yaml:7'), diff: '' },
    });
    expect(git(cwd, 'status', '--porcelain')).toBe('');
  });

  it("put the diff in a summary of its own, and give it the input options among the lint's", async () => {
    const cwd = changedJob({ 'my config.yaml': 'exclude: [clusters/**]\n' });
    const args = '--new-only --strict --rule flux/job-ttl=off --format json=report.json';
    const run = await runAction(cwd, { inputs: { base: 'HEAD~1', args } });
    expect(run).toMatchObject({ status: 1, summaries: { diff: expect.stringContaining('1.5.0') } });
    expect(run.summaries.diff).toContain('flux-system/app');
    const configured = await runAction(cwd, { inputs: { base: 'HEAD~1', args: `${args} --config 'my config.yaml'` } });
    expect(configured.summaries.diff).not.toContain('flux-system/app');
    const without = await runAction(cwd, { inputs: { base: 'HEAD~1', diff: false } });
    expect(without.summaries.diff).toBeUndefined();
  });

  it("leave the configuration's failOn alone, unless fail-on is given", async () => {
    const cwd = makeRepository(fluxApp({ '.synclint.yaml': 'failOn: error\n' }));
    expect((await runAction(cwd)).status).toBe(0);
    expect((await runAction(cwd, { inputs: { 'fail-on': 'warning' } })).status).toBe(1);
  });

  it("link each finding to its page at the action's own ref", async () => {
    const run = await runAction(makeRepository(fluxApp()), {
      env: { GITHUB_SERVER_URL: 'https://forge.test' },
      github: { 'github.action_repository': 'tools/synclint', 'github.action_ref': 'v1' },
    });
    expect(run.summaries.lint).toContain('https://forge.test/tools/synclint/blob/v1/docs/rules/flux/job-ttl.md');
  });

  it('count every finding as new where there is no base', async () => {
    const run = await runAction(makeRepository(fluxApp()), { inputs: { args: '--new-only' } });
    expect(run).toMatchObject({ status: 1, uploaded: ['flux/job-ttl'] });
  });

  it('annotate in place of uploading', async () => {
    const run = await runAction(makeRepository(fluxApp()), { inputs: { upload: 'false', 'fail-on': 'error' } });
    expect(run).toMatchObject({
      status: 0,
      uploaded: undefined,
      output: expect.stringContaining('\n::warning file=app/job.yaml,line=7'),
    });
  });

  it.each([{ args: '--no-such-option' }, { args: "--set 'a=b" }, { base: 'HEAD~9' }, { path: 'missing' }])(
    'upload nothing after status 2: %j',
    async (inputs) => {
      const cwd = changedJob();
      git(cwd, 'remote', 'remove', 'origin');
      expect(await runAction(cwd, { inputs })).toMatchObject({ status: 2, uploaded: undefined });
    },
  );

  it('allow a list of hosts only together with fetch', async () => {
    const statusWith = async (fetch) => {
      const inputs = { fetch, 'fetch-hosts': 'example.test', 'fail-on': 'never' };
      return (await runAction(makeRepository(fluxApp()), { inputs })).status;
    };
    expect([await statusWith('true'), await statusWith('false')]).toEqual([0, 2]);
  });

  it('split args at spaces outside quotes, and run nothing in them', async () => {
    const cwd = makeRepository(fluxApp({ 'my config.yaml': 'rules: {flux/job-ttl: off}\n' }));
    const run = await runAction(cwd, { inputs: { args: `--config 'my config.yaml'\n--set "a=$(touch ran)"` } });
    expect([run.uploaded, existsSync(join(cwd, 'ran'))]).toEqual([['flux/job-without-force'], false]);
  });

  it('take inputs only through the environment, and give the token to one of them', () => {
    const { steps } = action.runs;
    expect(steps.filter((step) => step.run?.includes('${{'))).toEqual([]);
    expect(steps.filter((step) => /token/i.test(JSON.stringify(step))).map(({ name }) => name)).toEqual([
      'Comment on the pull request',
    ]);
  });
});

describe('args', () => {
  it('are split as a shell splits them', () => {
    expect(wordsOf(String.raw` a\ b  "c 'd'"e '$1\' '' --f="g h" `)).toEqual(['a b', "c 'd'e", '$1\\', '--f=g h']);
  });

  it('reach the diff in any spelling, if it takes them', () => {
    const args =
      '-f a.yaml --rule a=off apps --set=b=c --fix --fetch --baseline x --flux-version 2.7 --no-cache -- -odd';
    expect(forDiff(wordsOf(args)).join(' ')).toBe(
      '--values=a.yaml --set=b=c --fetch --flux-version=2.7 --no-cache -- apps -odd',
    );
  });
});

describeWith(['actionlint', 'shellcheck'], 'actionlint', () => {
  function actionlint(workflow) {
    const cwd = makeRepository({ 'action.yml': projectFile('action.yml'), '.github/workflows/test.yaml': workflow });
    return shell(cwd, `"${toolPath('actionlint')}" -shellcheck "${toolPath('shellcheck')}"`);
  }
  const examples = ['README.md', 'docs/integrations.md'].flatMap((page) =>
    snippets(page, 'yaml').filter((text) => text.includes('jobs:')),
  );

  it("passes init's workflow and the examples, with their inputs", () => {
    const local = examples.map((example) => example.replace(/OWNER\/synclint@\S+/, './'));
    const all = [workflowText('./', "it's+main"), ...local];
    expect(all.map((workflow) => actionlint(workflow).output)).toEqual(all.map(() => ''));
    expect(actionlint(all[0].replace('upload:', 'uplaod:')).output).toContain('input "uplaod" is not defined');
  });

  // It does not read an action's steps, so they are copied into a workflow.
  it("passes the action's steps", () => {
    const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: 'string' }]));
    const workflow = {
      on: { workflow_call: { inputs } },
      jobs: { lint: { 'runs-on': 'ubuntu-latest', steps: action.runs.steps } },
    };
    expect(actionlint(stringify(workflow, { lineWidth: 0 }))).toMatchObject({ status: 0, output: '' });
  });
});
