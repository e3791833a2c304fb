import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ROOT } from './fixture.ts';
import { projectFile, startShell } from './project.ts';
import { makeDirectory, writeFiles } from './repository.ts';

export const action = parse(projectFile('action.yml'));
export const TOKEN = 'token-of-the-workflow';

/** What lasts from one run of a workflow to the next: the cache, oldest first, and the place of temporary files. */
export const makeRunner = () => ({ caches: new Map(), temp: makeDirectory() });

/** The actions that synclint's own uses, as GitHub documents them. */
const USED = {
  'actions/cache/restore': ({ path, 'restore-keys': prefix }, { runner }) => {
    const key = [...runner.caches.keys()].findLast((each) => each.startsWith(prefix));
    if (key) copyPaths(path, (each) => [join(runner.caches.get(key), each), each]);
    return { 'cache-matched-key': key };
  },
  'actions/cache/save': ({ path, key }, { runner }) => {
    if (runner.caches.has(key)) throw new Error(`the key ${key} is taken`);
    runner.caches.set(key, makeDirectory());
    copyPaths(path, (each) => [each, join(runner.caches.get(key), each)]);
  },
  'github/codeql-action/upload-sarif': ({ sarif_file }, { run }) => {
    run.uploaded = JSON.parse(readFileSync(sarif_file, 'utf8')).runs[0].results.map(({ ruleId }) => ruleId);
  },
};

function copyPaths(paths, endsOf) {
  for (const [from, to] of paths.trim().split('\n').map(endsOf))
    if (existsSync(from)) cpSync(from, to, { recursive: true });
}

/** Runs the action's steps as a runner would. It is built only if `actionPath` is given. */
export async function runAction(cwd, trigger = {}) {
  const { inputs = {}, event = 'workflow_dispatch', payload = {}, env = {}, actionPath } = trigger;
  const { runner = makeRunner(), github = {} } = trigger;
  rmSync(runner.temp, { recursive: true });
  writeFiles(runner.temp, { event: JSON.stringify(payload) });
  const context = new Map(Object.entries({ 'github.token': TOKEN, ...github }));
  const fill = (text) => String(text).replace(/\$\{\{ (\S+) \}\}/g, (_, name) => context.get(name) ?? '');
  const filled = (values = {}) => Object.fromEntries(Object.entries(values).map(([key, text]) => [key, fill(text)]));
  for (const [name, input] of Object.entries(action.inputs))
    context.set(`inputs.${name}`, fill(inputs[name] ?? input.default));
  const holds = (condition) => {
    const code = condition.replace(/\b(inputs|steps)\.[\w.-]+/g, (name) => JSON.stringify(context.get(name) ?? ''));
    return new Function('always', `return ${code}`)(() => true);
  };
  const run = { status: 0, output: '', uploaded: undefined, summaries: {} };

  const runScript = async (step) => {
    writeFiles(runner.temp, { output: '', summary: '' });
    const { status, output } = await startShell(cwd, step.run, {
      SYNCLINT_CACHE_DIR: '',
      ...env,
      ...filled(step.env),
      XDG_CACHE_HOME: runner.temp,
      GITHUB_ACTION_PATH: actionPath ?? ROOT,
      GITHUB_EVENT_NAME: event,
      GITHUB_EVENT_PATH: join(runner.temp, 'event'),
      GITHUB_OUTPUT: join(runner.temp, 'output'),
      GITHUB_STEP_SUMMARY: join(runner.temp, 'summary'),
      RUNNER_TEMP: runner.temp,
    });
    if (!step['continue-on-error']) run.status ||= status;
    run.output += output;
    if (step.id) run.summaries[step.id] = readFileSync(join(runner.temp, 'summary'), 'utf8');
    const lines = readFileSync(join(runner.temp, 'output'), 'utf8').matchAll(/^([\w-]+)=(.*)$/gm);
    return Object.fromEntries([...lines].map(([, name, value]) => [name, value]));
  };

  for (const step of action.runs.steps.slice(actionPath ? 0 : 1)) {
    if ((run.status && !step.if?.includes('always()')) || (step.if && !holds(step.if))) continue;
    const used = step.uses && USED[step.uses.split('@')[0]];
    const outputs = used ? used(filled(step.with), { runner, run }) : await runScript(step);
    for (const [name, value] of Object.entries(outputs ?? {})) context.set(`steps.${step.id}.outputs.${name}`, value);
  }
  return { ...run, base: context.get('steps.prepare.outputs.base') };
}
