import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { lint, UsageError } from '../../src/index.ts';
import { commitAll, makeDirectory, makeRepository, writeFiles } from '../support/repository.ts';
import { briefly } from '../support/run.ts';
import { application, chart, fluxApp, job, kustomization } from '../support/samples.ts';
import { withPath } from '../support/tools.ts';
import { lintNow, openWorkspace } from './support.ts';

const SOUND = job({ spec: '' });
const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);
const TTL = 'flux/job-ttl';

async function objectsByUnit(workspace, request = {}) {
  const world = await workspace.world(await workspace.snapshot(request));
  return Object.fromEntries(world.units().map(({ name, objects }) => [name, objects[0]?.value]));
}

/** Gives the directory of a `helm` that knows its version, and runs the script for anything else. */
function fakeHelm(scriptIn) {
  const bin = makeDirectory();
  writeFiles(bin, { helm: `#!/bin/sh\n[ "$1" = version ] && echo v4.0.0 && exit\n${scriptIn(bin)}\n` });
  chmodSync(join(bin, 'helm'), 0o755);
  return bin;
}

async function collectGarbage() {
  setFlagsFromString('--expose-gc');
  // What a WeakRef was made for lives until the end of the turn.
  await new Promise(setImmediate);
  runInNewContext('gc')();
}

describe('a snapshot', () => {
  it('keeps what it read when the file changes', async () => {
    const cwd = makeRepository(fluxApp());
    const workspace = await openWorkspace(cwd);
    const before = await workspace.snapshot();
    expect(rulesOf(await workspace.lint(before))).toContain(TTL);
    writeFiles(cwd, { 'app/job.yaml': SOUND });
    workspace.changed(['app/job.yaml']);
    expect(rulesOf(await lintNow(workspace))).not.toContain(TTL);
    expect(briefly(await workspace.lint(before))).toContain(`warning ${TTL} app/job.yaml:7`);
  });

  it('holds unsaved text, also of a file that is not on disk, and writes nothing', async () => {
    const cwd = makeRepository(fluxApp());
    const workspace = await openWorkspace(cwd);
    const overlay = new Map([
      [join(cwd, 'app/job.yaml'), `\n\n${job()}`],
      ['app/more/other.yaml', job({ name: 'other' })],
      ['../outside.yaml', job({ name: 'outside' })],
    ]);
    expect(briefly(await lintNow(workspace, { overlay })).filter((line) => line.includes(TTL))).toEqual([
      `warning ${TTL} app/job.yaml:9`,
      `warning ${TTL} app/more/other.yaml:7`,
    ]);
    expect(briefly(await lintNow(workspace))).toEqual([`warning ${TTL} app/job.yaml:7`]);
    expect(readdirSync(join(cwd, 'app'))).toEqual(['job.yaml']);
  });

  it('can be a revision', async () => {
    const cwd = makeRepository(fluxApp());
    writeFiles(cwd, { 'app/job.yaml': SOUND });
    const workspace = await openWorkspace(cwd);
    expect(rulesOf(await lintNow(workspace, { at: 'HEAD' }))).toEqual([TTL]);
    expect(rulesOf(await lintNow(workspace))).not.toContain(TTL);
  });

  it('of a revision takes in no later edit', async () => {
    const cwd = makeRepository(fluxApp());
    const workspace = await openWorkspace(cwd);
    const head = await workspace.snapshot({ at: 'HEAD' });
    writeFiles(cwd, { 'app/job.yaml': SOUND });
    workspace.changed(['app/job.yaml']);
    expect(rulesOf(await lintNow(workspace))).not.toContain(TTL);
    expect(rulesOf(await workspace.lint(head))).toEqual([TTL]);
  });

  it('sees a new file in a directory that nothing had listed', async () => {
    const cwd = makeRepository(fluxApp());
    mkdirSync(join(cwd, 'clusters/stage'));
    const workspace = await openWorkspace(cwd);
    expect((await lintNow(workspace)).summary.units).toBe(1);
    writeFiles(cwd, { 'clusters/stage/b.yaml': kustomization({ name: 'b' }) });
    workspace.changed(['clusters/stage/b.yaml']);
    expect((await lintNow(workspace)).summary.units).toBe(2);
  });

  it('leaves out a new unsaved file that Git ignores', async () => {
    const workspace = await openWorkspace(makeRepository(fluxApp({ '.gitignore': 'scratch/' })));
    const overlay = new Map([['scratch/b.yaml', kustomization({ name: 'b' })]]);
    expect((await lintNow(workspace, { overlay })).summary.units).toBe(1);
  });

  it('follows a configuration that is a link', async () => {
    const cwd = makeRepository(fluxApp({ 'settings.yaml': '{}' }));
    symlinkSync('settings.yaml', join(cwd, '.synclint.yaml'));
    const workspace = await openWorkspace(cwd);
    writeFiles(cwd, { 'settings.yaml': `rules: {${TTL}: error}` });
    workspace.changed(['settings.yaml']);
    expect(briefly(await lintNow(workspace))).toEqual([`error ${TTL} app/job.yaml:7`]);
  });

  it('follows the configuration, and recovers from a broken one', async () => {
    const cwd = makeRepository(fluxApp());
    const workspace = await openWorkspace(cwd);
    const configure = (text) => {
      writeFiles(cwd, { '.synclint.yaml': text });
      workspace.changed(['.synclint.yaml']);
      return lintNow(workspace);
    };
    await expect(configure('rules: [')).rejects.toThrow(UsageError);
    expect(briefly(await configure(`rules: {${TTL}: error}`))).toEqual([`error ${TTL} app/job.yaml:7`]);
    expect(briefly(await configure(`rules: {${TTL}: off}`))).not.toContainEqual(expect.stringContaining(TTL));
  });
});

describe('builds', () => {
  const overlayOf = (name) => ({
    [`${name}/kustomization.yaml`]: `namePrefix: ${name}-\nresources: [job.yaml]`,
    [`${name}/job.yaml`]: SOUND,
  });

  it.each([
    ['Flux', kustomization],
    ['Argo CD', application],
  ])('of %s are reused, except the one whose file changed', async (_, declare) => {
    const declarations = ['a', 'b'].map((name) => declare({ name, path: name })).join('---\n');
    const cwd = makeRepository({ 'clusters/all.yaml': declarations, ...overlayOf('a'), ...overlayOf('b') });
    const workspace = await openWorkspace(cwd);
    const before = await objectsByUnit(workspace);
    const after = await objectsByUnit(workspace, { overlay: new Map([['b/job.yaml', job({ name: 'other' })]]) });
    expect(after.a).toBe(before.a);
    expect([after.a.metadata.name, after.b.metadata.name]).toEqual(['a-migrate', 'b-other']);
  });

  it('give the very same objects under the same variables', async () => {
    const spec = '  targetNamespace: shop\n  postBuild: {substitute: {NAME: first}}\n';
    const cwd = makeRepository({
      'clusters/app.yaml': kustomization({ spec }),
      'app/job.yaml': job({ name: `\${NAME}` }),
    });
    const workspace = await openWorkspace(cwd);
    const { app } = await objectsByUnit(workspace);
    expect(app.metadata.name).toBe('first');
    expect((await objectsByUnit(workspace, { overlay: new Map([['README.md', 'x']]) })).app).toBe(app);
  });

  it('outlast the keystrokes during which a kustomization hides them, but the texts in between do not', async () => {
    const cwd = makeRepository({
      'clusters/app.yaml': kustomization(),
      'app/kustomization.yaml': 'resources: [../a, ../b]',
      ...overlayOf('a'),
      ...overlayOf('b'),
    });
    const workspace = await openWorkspace(cwd);
    const typed = (text) => objectsByUnit(workspace, { overlay: new Map([['app/kustomization.yaml', text]]) });
    const generating = (count) => `configMapGenerator: [{name: c${count}}]`;
    const before = await objectsByUnit(workspace);
    const passing = [];
    for (let count = 0; count < 20; count++) passing.push((await typed(generating(count))).app);
    expect((await objectsByUnit(workspace)).app).toBe(before.app);
    const again = (await typed(generating(10))).app;
    expect(again).toEqual(passing[10]);
    expect(again).not.toBe(passing[10]);
  });

  describe('of a chart', () => {
    it('are reused until a file of the chart changes', async () => {
      const cwd = makeRepository({ ...chart('app', { 'templates/job.yaml': SOUND }), 'README.md': '' });
      const onProgress = vi.fn();
      const workspace = await openWorkspace(cwd, { cache: false, onProgress });
      const before = await objectsByUnit(workspace);
      expect(onProgress).toHaveBeenCalled();
      onProgress.mockClear();
      expect((await objectsByUnit(workspace, { overlay: new Map([['README.md', 'x']]) })).app).toBe(before.app);
      expect(onProgress).not.toHaveBeenCalled();
      const overlay = new Map([['app/templates/job.yaml', job({ name: 'other' })]]);
      expect((await objectsByUnit(workspace, { overlay })).app.metadata.name).toBe('other');
    });
  });

  it('are tried again after a program crashed', async () => {
    const bin = fakeHelm((directory) => `[ -e ${directory}/crashed ] && exit\n: > ${directory}/crashed; exit 9`);
    const workspace = await openWorkspace(makeRepository(chart('app', { 'templates/a.yaml': SOUND })), {
      cache: false,
      renderer: 'helm',
    });
    await withPath([join(bin, 'helm')], async () => {
      expect((await lintNow(workspace)).gaps).toMatchObject([{ reason: expect.stringContaining('ended early') }]);
      workspace.changed([]);
      expect((await lintNow(workspace)).gaps).toEqual([]);
    });
  });

  it('keep no old world in memory, whether they fail or render a chart', async () => {
    const names = ['a', 'b', 'c', 'd', 'e', 'f'];
    const app = (name) => ({
      [`clusters/${name}.yaml`]: kustomization({ name, path: name }),
      [`${name}/kustomization.yaml`]: 'resources: [missing.yaml]',
      ...chart(`charts/${name}`, { 'templates/a.yaml': SOUND }),
    });
    const workspace = await openWorkspace(makeRepository(Object.assign({}, ...names.map(app))));
    const overlay = new Map();
    const editAndBuild = async (name) => {
      overlay.set(`${name}/kustomization.yaml`, 'resources: [gone.yaml]').set(`charts/${name}/values.yaml`, 'a: 1');
      return new WeakRef(await workspace.world(await workspace.snapshot({ overlay })));
    };
    const worlds = [];
    for (const name of names) worlds.push(await editAndBuild(name));
    await collectGarbage();
    expect(worlds.slice(0, -1).map((world) => world.deref() !== undefined)).not.toContain(true);
  });

  it('keep no old text of a large file in memory', async () => {
    const workspace = await openWorkspace(
      makeRepository({ 'clusters/app.yaml': kustomization(), ...overlayOf('app') }),
    );
    const typed = async (count) => {
      const overlay = new Map([['large.yaml', `${'# padding\n'.repeat(4000)}${job({ name: `job-${count}` })}`]]);
      const { repository } = await workspace.snapshot({ overlay });
      return new WeakRef(repository.objects('large.yaml')[0].value);
    };
    const first = await typed(1);
    await typed(2);
    await collectGarbage();
    expect(first.deref()).toBeUndefined();
  });

  it('keep no old text of a file that a search has met', async () => {
    const workspace = await openWorkspace(makeRepository({ 'job.yaml': SOUND }));
    const searched = async () => {
      const { repository } = await workspace.snapshot({ overlay: new Map([['job.yaml', job({ name: 'typed' })]]) });
      expect(repository.mentioning('typed')).toEqual(['job.yaml']);
      return new WeakRef(repository.objects('job.yaml')[0].value);
    };
    const old = await searched();
    await collectGarbage();
    expect(old.deref()).toBeUndefined();
    expect((await workspace.snapshot()).repository.mentioning('typed')).toEqual([]);
  });

  it('see a link that leads somewhere else', async () => {
    const files = { 'app/kustomization.yaml': 'resources: [current]', ...overlayOf('blue'), ...overlayOf('green') };
    const cwd = makeRepository({ 'clusters/app.yaml': application(), ...files });
    const workspace = await openWorkspace(cwd);
    for (const colour of ['blue', 'green']) {
      rmSync(join(cwd, 'app/current'), { force: true });
      symlinkSync(`../${colour}`, join(cwd, 'app/current'));
      workspace.changed(['app/current']);
      expect((await objectsByUnit(workspace)).app.metadata.name).toBe(`${colour}-migrate`);
    }
  });

  it('tell apart files whose bytes differ, though both read as the same text', async () => {
    const volume = '      volumes:\n        - {name: seed, configMap: {name: seed}}\n';
    const cwd = makeRepository({
      'clusters/app.yaml': kustomization(),
      'app/kustomization.yaml':
        'namespace: default\nresources: [job.yaml]\nconfigMapGenerator: [{name: seed, files: [seed.sql]}]',
      'app/job.yaml': SOUND + volume,
      'app/seed.sql': Buffer.from('-- café', 'latin1'),
    });
    commitAll(cwd);
    writeFiles(cwd, { 'app/seed.sql': Buffer.from('-- cafè', 'latin1') });
    expect(rulesOf(await lint({ cwd, base: 'HEAD' }))).toContain('k8s/immutable-change');
  });

  it('keep apart the places of files that hold the same bytes', async () => {
    const patch = '[{"op": "add", "path": "/spec/ttlSecondsAfterFinished", "value": 60}]';
    const app = (name) => ({
      [`clusters/${name}.yaml`]: kustomization({ name, path: name, spec: `  targetNamespace: ${name}\n` }),
      [`${name}/kustomization.yaml`]: `resources: [job.yaml]\npatches:\n  - target: {kind: Job}\n    patch: '${patch}'`,
      [`${name}/job.yaml`]: SOUND,
    });
    const found = briefly(await lint({ cwd: makeRepository({ ...app('a'), ...app('b') }) }));
    expect(found.filter((line) => line.includes(TTL))).toEqual(
      ['a', 'b'].map((name) => `warning ${TTL} ${name}/kustomization.yaml:4`),
    );
  });
});

describe('cancelling', () => {
  it('rejects with the reason, at any step, and the next lint is whole', async () => {
    const cwd = makeRepository(fluxApp());
    const expected = await lint({ cwd });
    // Each turn is over at once, so every pause lets the countdown go on.
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => clock.mock.calls.length * 1000);
    onTestFinished(() => clock.mockRestore());
    for (const turns of [0, 1, 2, 3, 40]) {
      const workspace = await openWorkspace(cwd);
      const snapshot = await workspace.snapshot();
      const controller = new AbortController();
      const countDown = (left) => (left ? setImmediate(countDown, left - 1) : controller.abort('newer text'));
      countDown(turns);
      await expect(workspace.lint(snapshot, { signal: controller.signal })).rejects.toBe('newer text');
      expect(await workspace.lint(snapshot)).toEqual(expected);
    }
  });

  it('ends a program that is running, and keeps nothing of it', async () => {
    const bin = fakeHelm(
      (directory) => `[ -e ${directory}/pid ] && exit
echo $$ > ${directory}/new && /bin/mv ${directory}/new ${directory}/pid && exec /bin/sleep 100`,
    );
    const workspace = await openWorkspace(makeRepository(chart('app', { 'templates/a.yaml': SOUND })), {
      cache: false,
      renderer: 'helm',
    });
    await withPath([join(bin, 'helm')], async () => {
      const controller = new AbortController();
      const linting = lintNow(workspace, {}, { signal: controller.signal });
      await vi.waitUntil(() => existsSync(join(bin, 'pid')), { timeout: 60_000 });
      controller.abort();
      await expect(linting).rejects.toMatchObject({ name: 'AbortError' });
      const pid = Number(readFileSync(join(bin, 'pid'), 'utf8'));
      await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), { timeout: 60_000 });
      expect(await lintNow(workspace)).toMatchObject({ gaps: [], internalErrors: [], summary: { units: 1 } });
    });
  });

  it('is offered by lint()', async () => {
    await expect(lint({ cwd: makeRepository(fluxApp()), signal: AbortSignal.abort('no') })).rejects.toBe('no');
  });
});
