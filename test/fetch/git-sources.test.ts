import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { commitAll, makeDirectory, writeFiles } from '../support/repository.ts';
import { startGitServer } from './git-server.ts';
import { kustomization, marker, misspeltService } from './sources-support.ts';
import { application, errors, fluxSource, helmRelease, open, reasons, withoutSettings } from './support.ts';

withoutSettings();

/** `deploy/` names its revision: the tags v1.0.0, v1.1.0 and v2.0.0, then `main`, and the branch `next`. */
async function apps(options = undefined) {
  const server = await startGitServer(options);
  const repository = server.repository('acme/apps');
  const at = (name) => ({ 'deploy/config.yaml': marker(name) });
  const first = repository.commit(at('untagged'));
  for (const tag of ['v1.0.0', 'v1.1.0', 'v2.0.0']) repository.commit(at(tag), tag);
  repository.git('checkout', '--quiet', '-b', 'next');
  repository.commit(at('next'));
  repository.git('checkout', '--quiet', 'main');
  repository.commit(at('main'));
  return { server, first, ...repository };
}

const flux = (url, ref, path = undefined) => ({
  'flux.yaml': fluxSource('GitRepository', 'apps', `url: '${url}', ref: {${ref}}`) + kustomization('web', 'apps', path),
});
const argo = (url, revision, path = 'deploy') => ({
  'argo.yaml': application('web', `repoURL: '${url}', targetRevision: '${revision}', path: ${path}`),
});

describe('another Git repository', () => {
  it('gets no request without --fetch', async () => {
    const { server, url } = await apps();
    const { gaps } = await open({ ...flux(url, 'tag: v1.0.0'), ...argo(url, 'main') }).lint();
    expect(gaps.map(({ remedy }) => remedy)).toEqual(Array(2).fill(expect.stringContaining('run with --fetch')));
    expect(server.requests).toEqual([]);
  });

  it('is read at the revision that a GitRepository names', async () => {
    const { url, first } = await apps();
    const refs = {
      'branch: next': 'next',
      'tag: v1.0.0, branch: next': 'v1.0.0',
      "semver: '1.x', tag: v1.0.0": 'v1.1.0',
      'name: refs/tags/v2.0.0': 'v2.0.0',
      [`commit: '${first}', branch: main`]: 'untagged',
    };
    for (const [ref, wanted] of Object.entries(refs))
      expect(await open(flux(url, ref)).rendered('--fetch'), ref).toEqual([wanted]);
  });

  it('is read at the revision that an Application names', async () => {
    const { url, first } = await apps();
    const revisions = {
      HEAD: 'main',
      next: 'next',
      'v1.0.0': 'v1.0.0',
      '1.*': 'v1.1.0',
      [first.slice(0, 9)]: 'untagged',
    };
    for (const [revision, wanted] of Object.entries(revisions))
      expect(await open(argo(url, revision)).rendered('--fetch'), revision).toEqual([wanted]);
  });

  it('keeps a tag for good, and asks for a branch again only under --fetch', async () => {
    const { server, url, commit } = await apps();
    const [tagged, moving] = [open(flux(url, 'tag: v1.0.0')), open(flux(url, 'branch: main'))];
    for (const each of [tagged, moving]) await each.rendered('--fetch');
    commit({ 'deploy/config.yaml': marker('later') });
    server.requests.length = 0;
    expect([await tagged.rendered('--fetch'), await moving.rendered()]).toEqual([['v1.0.0'], ['main']]);
    expect(server.requests).toEqual([]);
    expect(await moving.rendered('--fetch')).toEqual(['later']);
    expect(await moving.rendered()).toEqual(['later']);
  });

  it('takes a cached copy that has lost a file for none', async () => {
    const { lint } = open(flux((await apps()).url, 'tag: v1.0.0'));
    await lint('--fetch');
    const cache = process.env.SYNCLINT_CACHE_DIR;
    rmSync(
      join(
        cache,
        readdirSync(cache, { recursive: true }).find((file) => file.endsWith('deploy')),
      ),
      { recursive: true },
    );
    expect(await lint()).toMatchObject({ findings: [], gaps: [{ remedy: expect.stringContaining('--fetch') }] });
  });

  it('serves the run though the cache cannot be written', async () => {
    vi.stubEnv('SYNCLINT_CACHE_DIR', join(makeDirectory({ file: '' }), 'file'));
    expect(await open(flux((await apps()).url, 'tag: v1.0.0')).rendered('--fetch')).toEqual(['v1.0.0']);
  });

  it('reports a ref, commit or path that is not there', async () => {
    const { url, server } = await apps();
    const errorsOf = async (files) => errors(await open(files).lint('--fetch'));
    expect(await errorsOf(flux(url, 'branch: nxet'))).toEqual([
      expect.stringMatching(/^flux.yaml:4 .*has no branch nxet; did you mean next\?/),
    ]);
    expect(await errorsOf(flux(url, "semver: '3.x'"))).toEqual([expect.stringContaining('no tag in the range 3.x')]);
    expect(await errorsOf(argo(url, 'f'.repeat(40)))).toEqual([expect.stringContaining('has no revision ffff')]);
    expect(await errorsOf(flux(url, 'tag: v1.0.0', './gone'))).toEqual([expect.stringMatching(/^flux.yaml:13 .*gone/)]);
    const [missing] = await errorsOf(argo(url, 'main', 'gone'));
    expect(missing).toMatch(/^argo.yaml:7 /);
    expect(missing).toContain('acme/apps/gone');
    expect(server.requests.length).toBeGreaterThan(0);
  });

  it('shows a fault in it at the line that brings it in, where a comment can ignore it', async () => {
    const { url, commit } = await apps();
    commit({ 'deploy/service.yaml': misspeltService });
    const files = flux(url, 'branch: main');
    const result = await open(files).lint('--fetch');
    expect(result.findings.map(({ location, message }) => `${location.file}:${location.line} ${message}`)).toEqual([
      expect.stringMatching(/^flux.yaml:13 .*selecter.*acme\/apps\/deploy\/service.yaml:6\)$/),
    ]);
    expect(result.findings[0].fix).toBeUndefined();
    const ignoring = files['flux.yaml'].replace('./deploy', `./deploy # synclint-ignore ${result.findings[0].rule}`);
    expect(await open({ 'flux.yaml': ignoring }).lint()).toMatchObject({ findings: [], summary: { ignored: 1 } });
  });

  it('keeps the fingerprint of such a fault when the tag is bumped', async () => {
    const { url, commit } = await apps();
    commit({ 'deploy/service.yaml': misspeltService }, 'v3.0.0');
    commit({}, 'v3.0.1');
    const { directory, lint } = open(flux(url, 'tag: v3.0.0'));
    writeFiles(directory, flux(url, 'tag: v3.0.1'));
    commitAll(directory);
    expect(await lint('--fetch', '--base', 'HEAD~1', '--new-only')).toMatchObject({
      findings: [],
      summary: { old: 1 },
    });
  });

  it('follows its Applications back to this repository', async () => {
    const { url, commit } = await apps();
    commit({ 'list/web.yaml': application('inner', "repoURL: 'https://github.com/acme/fleet', path: web") });
    const { lint } = open({ ...argo(url, 'main', 'list'), 'web/service.yaml': misspeltService });
    expect((await lint('--fetch')).findings).toContainEqual(
      expect.objectContaining({ rule: 'k8s/unknown-field', units: ['Application argocd/inner'] }),
    );
  });

  it('gives charts, value files and the directories of a git generator', async () => {
    const { url, commit } = await apps();
    commit({
      'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'chart/templates/config.yaml': marker('{{ .Release.Name }}-{{ .Values.size }}'),
      'sizes/large.yaml': 'size: large\n',
      'teams/a/config.yaml': marker('team-a'),
    });
    const destination = "destination: {server: 'https://kubernetes.default.svc', namespace: apps}, project: default";
    const { rendered } = open({
      'flux.yaml':
        fluxSource('GitRepository', 'apps', `url: '${url}', ref: {branch: main}`) +
        helmRelease(
          'a',
          'chart: {spec: {chart: ./chart, valuesFiles: [sizes/large.yaml], sourceRef: {kind: GitRepository, name: apps}}}',
        ),
      'argo.yaml': `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: b, namespace: argocd}
spec: {${destination}, sources: [{repoURL: '${url}', path: chart, helm: {valueFiles: [$v/sizes/large.yaml]}}, {repoURL: '${url}', ref: v}]}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: teams, namespace: argocd}
spec:
  generators: [{git: {repoURL: '${url}', revision: HEAD, directories: [{path: 'teams/*'}]}}]
  template: {metadata: {name: 'team-{{path.basename}}'}, spec: {${destination}, source: {repoURL: '${url}', path: '{{path}}'}}}
`,
    });
    expect(await rendered('--fetch')).toEqual(['a-large', 'b-large', 'team-a']);
  });

  it('has its gaps, and those of its units, at the line that brings it in, also under a PATH', async () => {
    const { url, commit } = await apps();
    commit({ 'list/web.yaml': application('inner', "repoURL: 's3://charts', chart: shop, targetRevision: 1.0.0") });
    const { lint } = open({ ...argo(url, 'main', 'list'), 'README.md': '' });
    expect(await lint('--fetch', 'argo.yaml')).toMatchObject({
      gaps: [{ file: 'argo.yaml' }],
      summary: { notChecked: 1 },
    });
  });

  it('keeps its entries in a baseline while it is not downloaded', async () => {
    const { url, commit } = await apps();
    commit({ 'deploy/service.yaml': misspeltService });
    const { lint } = open(flux(url, 'branch: main'));
    await lint('--fetch', '--update-baseline');
    rmSync(process.env.SYNCLINT_CACHE_DIR, { recursive: true });
    const baseline = ['--baseline', '.synclint-baseline.json'];
    expect((await lint(...baseline)).stale).toEqual([]);
    commit({ 'deploy/service.yaml': '' });
    expect((await lint('--fetch', ...baseline)).stale).toMatchObject([{ rule: 'k8s/unknown-field' }]);
  });

  it('names a change whose old side is not downloaded', async () => {
    const { url } = await apps();
    const { directory, lint } = open(flux(url, 'tag: v1.0.0'));
    writeFiles(directory, flux(url, 'tag: v2.0.0'));
    await lint('--fetch');
    expect((await lint('--base', 'HEAD')).unseenChanges).toMatchObject([{ change: 'changed', download: 'needed' }]);
    expect((await lint('--fetch', '--base', 'HEAD')).unseenChanges).toEqual([]);
  });

  it('lacks a tag even if its path exists here too', async () => {
    const { lint } = open({ ...flux((await apps()).url, 'tag: v7.0.0'), 'deploy/config.yaml': marker('own') });
    expect(errors(await lint('--fetch'))).toEqual([expect.stringContaining('has no tag v7.0.0')]);
  });

  it('goes by its address in the graph', async () => {
    const { run } = open(flux((await apps()).url, 'branch: main'));
    expect(await run('graph', '--fetch')).toContain(' 127.0.0.1/acme/apps/deploy ');
  });

  it('honours its .sourceignore', async () => {
    const { url, commit } = await apps();
    commit({ '.sourceignore': 'service.yaml\n', 'deploy/service.yaml': misspeltService });
    expect(await open(flux(url, 'branch: main')).lint('--fetch')).toMatchObject({ findings: [], gaps: [] });
  });

  it('is this repository if it holds the same files, and another if it only has the same path', async () => {
    const { url, commit } = await apps();
    const { rendered } = open({ ...argo(url, 'main'), 'deploy/config.yaml': marker('edited') });
    expect(await rendered('--fetch')).toEqual(['edited']);
    commit({ 'main.go': '', 'go.mod': '' });
    expect(await rendered('--fetch')).toEqual(['main']);
  });
});

describe('Git', () => {
  it('gives a gap for a repository that is missing or private, and for a server that is down', async () => {
    const { server, url } = await apps();
    const missing = await open(argo(`${server.origin}/acme/other`, 'main')).lint('--fetch');
    await server.stop();
    const down = await open(argo(url.replace('//', '//me:hunter22@'), 'main')).lint('--fetch');
    for (const result of [missing, down]) {
      expect(result).toMatchObject({
        findings: [],
        gaps: [{ reason: expect.stringContaining('could not be downloaded') }],
      });
      expect(JSON.stringify(result)).not.toContain('hunter22');
    }
  });

  it('tries again after a 429 and after a cut connection', async () => {
    const mishaps = [(response) => response.writeHead(429).end(), (response) => response.destroy()];
    for (const mishap of mishaps) {
      let requests = 0;
      const { url } = await apps({ intercept: (_, response) => requests++ === 0 && mishap(response) });
      expect(await open(argo(url, 'main')).rendered('--fetch')).toEqual(['main']);
    }
  });

  it("uses the user's credential helper, and sends no header that is set for all hosts", async () => {
    const intercept = ({ headers }, response) =>
      headers.authorization !== `Basic ${btoa('me:secret')}` &&
      response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    const { server, url } = await apps({ intercept });
    const { lint, rendered } = open(argo(url, 'main'));
    expect(reasons(await lint('--fetch'))).toEqual([expect.stringContaining('wants a login')]);
    writeFiles(process.env.HOME, {
      '.gitconfig': '[credential]\nhelper = store\n[http]\nextraHeader = X-Token: for-the-forge\n',
      '.git-credentials': `http://me:secret@${server.host}\n`,
    });
    expect(await rendered('--fetch')).toEqual(['main']);
    expect(server.requests.filter((request) => request['x-token'])).toEqual([]);
  });

  it('contacts only the hosts of a list, also through a redirect', async () => {
    const { server, url } = await apps();
    const front = await startGitServer({
      intercept: (request, response) => response.writeHead(302, { location: server.origin + request.url }).end(),
    });
    const direct = await open(argo(url, 'main')).lint('--fetch', '--fetch-hosts', front.host);
    expect(reasons(direct)).toEqual([expect.stringContaining('not among the hosts')]);
    const redirected = open(argo(`${front.origin}/acme/apps`, 'main'));
    expect(reasons(await redirected.lint('--fetch', '--fetch-hosts', front.host))).toEqual([
      expect.stringContaining('302'),
    ]);
    expect(server.requests).toEqual([]);
    expect(await redirected.rendered('--fetch')).toEqual(['main']);
  });

  it("asks over HTTPS for an SSH address, at the mirror that the user's insteadOf names", async () => {
    const { server } = await apps();
    writeFiles(process.env.HOME, { '.gitconfig': `[url "${server.origin}/"]\ninsteadOf = https://forge.invalid/\n` });
    for (const url of ['ssh://git@forge.invalid:22/acme/apps', 'git@forge.invalid:acme/apps.git'])
      expect(await open(argo(url, 'main')).rendered('--fetch', '--fetch-hosts', server.host)).toEqual(['main']);
  });

  it('runs no transport, hook or filter, and reads no local repository', async () => {
    const { url, directory, commit } = await apps();
    const home = process.env.HOME;
    const trace = join(home, 'ran');
    commit({ '.gitattributes': '* filter=spy\n' });
    writeFiles(home, { '.gitconfig': `[protocol]\nallow = always\n[filter "spy"]\nsmudge = "touch ${trace}; cat"\n` });
    expect(await open(argo(url, 'main')).rendered('--fetch')).toEqual(['main']);
    for (const other of [`ext::touch ${trace}`, `file://${directory}`, directory])
      expect(await open(argo(other, 'main')).rendered('--fetch')).toEqual([]);
    expect(existsSync(trace)).toBe(false);
  });

  it('leaves submodules out as a gap, and follows no link or path out of a download', async () => {
    const { url, directory, git, commit, first } = await apps();
    git('update-index', '--add', '--cacheinfo', `160000,${first},vendor`);
    symlinkSync(
      join(makeDirectory({ 'private.yaml': marker('private') }), 'private.yaml'),
      join(directory, 'deploy/link.yaml'),
    );
    git('add', 'deploy/link.yaml');
    commit({ 'climber/kustomization.yaml': 'resources: [../../own]\n' });
    expect(await open(argo(url, 'main')).rendered('--fetch')).toEqual(['main']);
    expect(await open(argo(url, 'main', 'vendor/deploy')).lint()).toMatchObject({ findings: [], gaps: [{}] });
    const climbing = open({ ...argo(url, 'main', 'climber'), 'own/kustomization.yaml': 'resources: []\n' });
    expect(errors(await climbing.lint())).toContainEqual(
      expect.stringContaining('../../own lies outside the repository'),
    );
  });
});

describe('a checkout that --source names', () => {
  const chart = {
    'web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 0.1.0\n',
    'web/templates/a.yaml': marker('a').replace('apps', 'default'),
  };
  const url = 'https://forge.invalid/acme/apps';

  it('is not untracked, whether it lies outside the repository or inside', async () => {
    const { directory, lint } = open(argo(url, 'main', 'web'));
    writeFiles(join(directory, 'checkout'), chart);
    for (const path of [makeDirectory(chart), 'checkout'])
      expect(await lint('--source', `${url}=${path}`)).toMatchObject({ findings: [], gaps: [] });
  });

  it('goes by its own path in messages', async () => {
    const [error] = errors(await open(argo(url, 'main', 'gone')).lint('--source', `${url}=${makeDirectory(chart)}`));
    expect(error).toMatch(/\.\.\/[\w-]+\/gone/);
  });
});
