import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { ROOT } from '../support/fixture.ts';
import { freshClone, INSTALL_TIMEOUT, projectFile, shell, snippets } from '../support/project.ts';
import { commitAll, git, makeDirectory, makeRepository, writeFiles } from '../support/repository.ts';
import { fluxApp, job, kustomization } from '../support/samples.ts';
import { describeWith, toolPath } from '../support/tools.ts';

const action = parse(projectFile('action.yml'));
const [buildStep, ...laterSteps] = action.runs.steps;

/** Runs the action's steps as a runner would. The upload is recorded, not made. */
function runAction(cwd, { inputs = {}, event = 'workflow_dispatch', before = '', actionPath = ROOT } = {}) {
  const temp = makeDirectory({ summary: '' });
  const context = new Map([['github.event.before', before]]);
  for (const [name, input] of Object.entries(action.inputs))
    context.set(`inputs.${name}`, inputs[name] ?? input.default);
  const fill = (text) => text.replace(/\$\{\{ (\S+) \}\}/g, (_, name) => context.get(name) ?? '');
  const holds = (condition) =>
    condition
      .split(' && ')
      .every((part) =>
        [...part.matchAll(/([\w.-]+) == '(\w+)'/g)].some(([, name, value]) => context.get(name) === value),
      );
  const run = { status: 0, output: '', uploaded: undefined };

  for (const step of actionPath === ROOT ? laterSteps : action.runs.steps) {
    if (step.if !== 'always()' && (run.status || (step.if && !holds(step.if)))) continue;
    if (step.uses) {
      run.uploaded = JSON.parse(readFileSync(fill(step.with.sarif_file), 'utf8')).runs[0].results.map(
        ({ ruleId }) => ruleId,
      );
      continue;
    }
    writeFiles(temp, { output: '' });
    const { status, output } = shell(cwd, step.run, {
      ...Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, fill(value)])),
      GITHUB_ACTION_PATH: actionPath,
      GITHUB_EVENT_NAME: event,
      GITHUB_OUTPUT: join(temp, 'output'),
      GITHUB_STEP_SUMMARY: join(temp, 'summary'),
      RUNNER_TEMP: temp,
    });
    run.status ||= status;
    run.output += output;
    for (const [, name, value] of readFileSync(join(temp, 'output'), 'utf8').matchAll(/^([\w-]+)=(.*)$/gm)) {
      context.set(`steps.${step.id}.outputs.${name}`, value);
    }
  }
  return { ...run, summary: readFileSync(join(temp, 'summary'), 'utf8') };
}

/** A clone of depth 1, whose last commit changes the image of a Job. */
function shallowClone() {
  const origin = makeRepository({ 'clusters/app.yaml': kustomization(), 'app/job.yaml': job({ spec: '' }) });
  const before = git(origin, 'rev-parse', 'HEAD').trim();
  writeFiles(origin, { 'app/job.yaml': job({ spec: '' }).replace('1.4.0', '1.5.0') });
  commitAll(origin);
  const cwd = makeDirectory();
  git(cwd, 'clone', '-q', '--depth=1', `file://${origin}`, '.');
  return { cwd, before };
}

describe('the steps', () => {
  it('build synclint, then summarise and upload although the lint fails', { timeout: INSTALL_TIMEOUT }, () => {
    const cwd = makeRepository(fluxApp());
    const run = runAction(cwd, { actionPath: freshClone() });
    expect(run).toMatchObject({
      status: 1,
      uploaded: ['flux/job-ttl'],
      summary: expect.stringContaining('app/job.yaml:7'),
    });
    expect(git(cwd, 'status', '--porcelain')).toBe('');
  });

  it('fetch the base of a pull request or a push', () => {
    expect(runAction(shallowClone().cwd, { event: 'pull_request' }).uploaded).toEqual(['k8s/immutable-change']);
    const { cwd, before } = shallowClone();
    expect(runAction(cwd, { event: 'push', before }).uploaded).toEqual(['k8s/immutable-change']);
  });

  it.each([
    ['a new branch', { event: 'push', before: '0'.repeat(40) }],
    ['a forced push', { event: 'push', before: '1'.repeat(40) }],
    ['base: none', { event: 'pull_request', inputs: { base: 'none' } }],
  ])('go without a base on %s', (_, trigger) => {
    expect(runAction(shallowClone().cwd, trigger).uploaded).toEqual(['flux/job-without-force']);
  });

  it('annotate in place of uploading', () => {
    const run = runAction(makeRepository(fluxApp()), { inputs: { upload: 'false', 'fail-on': 'error' } });
    expect(run).toMatchObject({
      status: 0,
      uploaded: undefined,
      output: expect.stringContaining('\n::warning file=app/job.yaml,line=7'),
    });
  });

  it.each([{ args: '--no-such-option' }, { base: 'nowhere' }, { path: 'missing' }])(
    'upload nothing after status 2: %j',
    (inputs) => {
      expect(runAction(shallowClone().cwd, { inputs })).toMatchObject({ status: 2, uploaded: undefined });
    },
  );

  it('allow a list of hosts only together with fetch', () => {
    const statusWith = (fetch) =>
      runAction(makeRepository(fluxApp()), { inputs: { fetch, 'fetch-hosts': 'example.test', 'fail-on': 'never' } })
        .status;
    expect(['true', 'false'].map(statusWith)).toEqual([0, 2]);
  });

  it('split args at spaces outside quotes, and run nothing in them', () => {
    const cwd = makeRepository(fluxApp({ 'my config.yaml': 'rules: {flux/job-ttl: off}\n' }));
    const run = runAction(cwd, { inputs: { args: `--config 'my config.yaml'\n--set "a=$(touch ran)"` } });
    expect([run.uploaded, existsSync(join(cwd, 'ran'))]).toEqual([['flux/job-without-force'], false]);
  });

  it('take inputs only through the environment', () => {
    expect([buildStep, ...laterSteps].filter((step) => step.run?.includes('${{'))).toEqual([]);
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

  it('passes the example workflows, with their inputs', () => {
    const local = examples.map((example) => example.replace('OWNER/synclint@main', './'));
    expect(local.map(actionlint)).toMatchObject([{ status: 0 }, { status: 0 }]);
    expect(actionlint(local[1].replace('upload:', 'uplaod:')).output).toContain('input "uplaod" is not defined');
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
