import { describe, expect, it, vi } from 'vitest';
import { ORIGIN } from '../support/repository.ts';
import { describeWith } from '../support/tools.ts';
import { startGitServer } from './git-server.ts';
import { makeCertificate } from './servers.ts';
import { kustomization, marker, misspeltService } from './sources-support.ts';
import { application, errors, fluxSource, open, reasons, withoutSettings } from './support.ts';

withoutSettings();

async function upstream(options = undefined) {
  const server = await startGitServer(options);
  const repository = server.repository('acme/base');
  const base = (name) => ({
    'deploy/kustomization.yaml': 'resources: [config.yaml]\n',
    'deploy/config.yaml': marker(name),
  });
  const first = repository.commit(base('v1'), 'v1.0.0');
  repository.commit(base('main'));
  server.files['/v1.0.0/install.yaml'] = marker('file');
  return { server, first, ...repository };
}

/** Line 2 of its kustomization is the first resource. */
const overlay = (resources, more = '') => ({
  'flux.yaml':
    fluxSource('GitRepository', 'own', `url: '${ORIGIN}', ref: {branch: main}`) + kustomization('web', 'own', './web'),
  'web/kustomization.yaml': `resources:\n${resources.map((entry) => `  - ${entry}\n`).join('')}${more}`,
});

describe('a remote base or file', () => {
  it('gets no request without --fetch', async () => {
    const { server, url } = await upstream();
    const { gaps } = await open(overlay([`${url}//deploy`, `${server.origin}/v1.0.0/install.yaml`])).lint();
    expect(gaps.map(({ remedy }) => remedy)).toEqual(Array(2).fill(expect.stringContaining('run with --fetch')));
    expect(server.requests).toEqual([]);
  });

  it('is found in each form of URL, and then needs no server', async () => {
    const { server, url, first } = await upstream();
    server.files['/latest'] = marker('bare');
    const forms = {
      [`${url}//deploy?ref=v1.0.0`]: 'v1',
      [`${url}.git/deploy?version=v1.0.0&timeout=90`]: 'v1',
      [`git::${url}/deploy?ref=${first}`]: 'v1',
      [`${url}/deploy`]: 'main',
      [`${server.origin}/v1.0.0/install.yaml`]: 'file',
      [`${server.origin}/latest`]: 'bare',
    };
    const opened = Object.entries(forms).map(([form, wanted]) => ({ form, wanted, ...open(overlay([form])) }));
    for (const { form, wanted, rendered } of opened) expect(await rendered('--fetch'), form).toEqual([wanted]);
    await server.stop();
    for (const { form, wanted, rendered } of opened) expect(await rendered(), form).toEqual([wanted]);
  });

  it('may name others, and be a component or a patch', async () => {
    const { server, url, commit } = await upstream();
    commit({
      'outer/kustomization.yaml': `resources: ['${url}//deploy?ref=v1.0.0']\n`,
      'suffix/kustomization.yaml': 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nnameSuffix: -c\n',
    });
    server.files['/patch.yaml'] = '- {op: replace, path: /metadata/name, value: got-patched}\n';
    expect(await open(overlay([`${url}//outer`], `components: ['${url}//suffix']\n`)).rendered('--fetch')).toEqual([
      'v1-c',
    ]);
    const patch = `patches: [{path: '${server.origin}/patch.yaml', target: {kind: ConfigMap}}]\n`;
    expect(await open(overlay([`${url}//outer`], patch)).rendered('--fetch')).toEqual(['patched']);
  });

  it('is read from the work tree if it names the deployed branch of this repository', async () => {
    const base = { 'base/kustomization.yaml': 'resources: [config.yaml]\n', 'base/config.yaml': marker('own') };
    const renderedAt = (ref) => open({ ...overlay([`${ORIGIN}//base${ref}`]), ...base }).rendered();
    expect(await Promise.all(['', '?ref=main', '?ref=v1.0.0'].map(renderedAt))).toEqual([['own'], ['own'], []]);
  });

  it('draws no finding on how tidy its own files are', async () => {
    const { url, commit } = await upstream();
    const patches = "patches: [{target: {name: gone}, patch: '- {op: remove, path: /data}'}]\n";
    commit({ 'deploy/kustomization.yaml': `resources: [config.yaml]\n${patches}` });
    const rulesOf = async (more) =>
      (await open(overlay([`${url}//deploy`], more)).lint('--fetch')).findings.map(({ rule }) => rule);
    expect(await rulesOf('')).not.toContain('input/no-match');
    expect(await rulesOf(patches)).toContain('input/no-match');
  });

  it('shows that a patch has no target', async () => {
    const { url } = await upstream();
    const files = {
      ...overlay([`${url}//deploy`], 'patches: [{path: patch.yaml}]\n'),
      'web/patch.yaml': marker('gone'),
    };
    expect(errors(await open(files).lint())).toEqual([]);
    expect(errors(await open(files).lint('--fetch'))).toEqual([expect.stringMatching(/^web\/patch.yaml:/)]);
  });

  it('is an error at its line if the ref, the path or the file is not there', async () => {
    const { server, url } = await upstream();
    const entries = {
      [`${url}//deploy?ref=v1.0.1`]: 'has no ref v1.0.1',
      [`${url}//depoly?ref=v1.0.0`]: 'did you mean 127.0.0.1/acme/base/deploy?',
      [`${server.origin}/v1.0.1/install.yaml`]: '404',
    };
    for (const [entry, cause] of Object.entries(entries)) {
      const [error] = errors(await open(overlay([entry])).lint('--fetch'));
      expect(error).toMatch(/^web\/kustomization.yaml:2 /);
      expect(error).toContain(cause);
    }
  });

  it('shows a fault two bases deep at the line of this repository', async () => {
    const { server, url, commit } = await upstream();
    server.files['/service.yaml'] = misspeltService.replace('selecter: {app: web}', 'selector: web');
    commit({ 'outer/kustomization.yaml': `resources: ['${server.origin}/service.yaml']\n` });
    const found = errors(await open(overlay([`${url}//deploy`, `${url}//outer`])).lint('--fetch'));
    expect(found).toEqual([expect.stringMatching(/^web\/kustomization.yaml:3 .*selector.*\/service.yaml:6\)$/)]);
  });

  it('is a gap if a web page comes in its place, or if it uses what is declined', async () => {
    const { server, url, commit } = await upstream();
    server.files['/install.yaml'] = '<!DOCTYPE html>\n<title>Sign in</title>';
    commit({ 'odd/kustomization.yaml': 'openapi: {path: schema.json}\n' });
    const { lint, rendered } = open(overlay([`${server.origin}/install.yaml`, `${url}//odd`, `${url}//deploy`]));
    const result = await lint('--fetch');
    expect(result.findings).toEqual([]);
    expect(reasons(result)).toEqual([
      expect.stringContaining('a web page'),
      expect.stringContaining('the field openapi'),
    ]);
    expect(await rendered()).toEqual(['main']);
  });

  it('ends a cycle of bases, and a chain that never ends', async () => {
    const { server, url, commit } = await upstream();
    commit({ 'loop/kustomization.yaml': `resources: ['${url}//loop']\n` });
    expect(errors(await open(overlay([`${url}//loop`])).lint('--fetch'))).toEqual([expect.stringContaining('cycle')]);
    const chain = server.repository('acme/chain');
    for (let link = 0; link < 21; link++)
      chain.commit({ 'kustomization.yaml': `resources: ['${chain.url}?ref=v${link + 1}']\n` }, `v${link}`);
    expect(reasons(await open(overlay([`${chain.url}?ref=v0`])).lint('--fetch'))).toEqual([
      expect.stringContaining('limit'),
    ]);
  });

  it('may be a value file of an Application', async () => {
    const { server } = await upstream();
    server.files['/values.yaml'] = 'size: large\n';
    const helm = `helm: {valueFiles: ['${server.origin}/values.yaml']}`;
    const { rendered } = open({
      'argo.yaml': application('web', `repoURL: 'https://github.com/acme/fleet', path: chart, ${helm}`),
      'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'chart/templates/config.yaml': marker('{{ .Values.size }}'),
    });
    expect(await rendered('--fetch')).toEqual(['large']);
  });

  it('is named without the token in its query', async () => {
    const { server } = await upstream();
    const { lint } = open(overlay([`${server.origin}/gone.yaml?token=hunter22`]));
    const texts = [...reasons(await lint()), ...errors(await lint('--fetch'))];
    expect(texts).toEqual(Array(2).fill(expect.stringMatching(/gone\.yaml\?… /)));
  });

  it('goes through the proxy', async () => {
    const { server } = await upstream();
    vi.stubEnv('http_proxy', server.origin);
    expect(await open(overlay(['http://forge.invalid/acme/base//deploy'])).rendered('--fetch')).toEqual(['main']);
  });
});

describeWith(['openssl'], 'a remote base over TLS', () => {
  it("trusts the user's certificate authority, and no other", async () => {
    const tls = makeCertificate();
    const { lint, rendered } = open(overlay([`${(await upstream({ tls })).url}//deploy`]));
    expect(reasons(await lint('--fetch'))).toEqual([expect.stringContaining('certificate')]);
    vi.stubEnv('SSL_CERT_FILE', tls.certFile);
    expect(await rendered('--fetch')).toEqual(['main']);
  });
});
