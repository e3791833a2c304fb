import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it, vi } from 'vitest';
import { makeDirectory } from '../support/repository.ts';
import { forward, makeCertificate, startProxy, startRegistry, startRepository, startServer } from './servers.ts';
import {
  asNewUser,
  errors,
  fluxSource,
  fromRepository,
  helmRelease,
  INSTALLED,
  installing,
  open,
  reasons,
  script,
  shop,
} from './support.ts';

const LOGIN = {
  user: 'tester',
  password: 'for-tests-only',
  bcrypt: '$2a$10$hTKjCk5VXsRcNbfUNzyKFO0wHP5a841ru8wY5B38OhqnVCmEeDRdG',
};
const AUTH = btoa(`${LOGIN.user}:${LOGIN.password}`);
const BASIC = `Basic ${AUTH}`;

const dockerConfig = (config) => vi.stubEnv('DOCKER_CONFIG', makeDirectory({ 'config.json': JSON.stringify(config) }));

function helmRepoAdd(entry) {
  const repositories = [{ name: 'acme', username: LOGIN.user, password: LOGIN.password, ...entry }];
  vi.stubEnv('HELM_CONFIG_HOME', makeDirectory({ 'repositories.yaml': JSON.stringify({ repositories }) }));
}

const needsLogin = ({ headers }, response) => headers.authorization !== BASIC && response.writeHead(401).end();
const loginsSeenBy = ({ requests }) => requests.flatMap(({ authorization }) => authorization ?? []);

/** A real registry behind the token protocol. It keeps its layers on another host, as most do. */
async function startTokenRegistry(isLetIn) {
  const registry = await startRegistry();
  await registry.push(shop('1.0.0'));
  const storage = await startServer((request, response) => forward(request, response, registry.port));
  const tokens = await startServer(async (request, response) => {
    const parameters = new URLSearchParams((await text(request)) || request.url.split('?')[1]);
    const isGranted = parameters.get('scope') === 'repository:charts/shop:pull' && isLetIn(request.headers, parameters);
    response.writeHead(isGranted ? 200 : 401).end(isGranted ? '{"access_token":"granted"}' : '');
  });
  const { host } = await startServer((request, response) => {
    const challenge = `Bearer realm="${tokens.url}/token",service="test",scope="repository:charts/shop:pull"`;
    if (request.headers.authorization !== 'Bearer granted')
      response.writeHead(401, { 'www-authenticate': challenge }).end();
    else if (request.url.includes('/blobs/')) response.writeHead(307, { location: storage.url + request.url }).end();
    else forward(request, response, registry.port);
  });
  return { host, url: `oci://${host}/charts`, storage };
}

asNewUser(['helm', 'docker-registry', 'openssl'], () => {
  it("is a gap without the user's login, and uses Helm's when there is one", async () => {
    const { url, push, registryConfig } = await startRegistry(LOGIN);
    await push(shop('1.0.0'));
    const { rendered, lint } = installing(url);
    expect(reasons(await lint('--fetch'))).toEqual([expect.stringMatching(/401.*there are no credentials for/)]);
    vi.stubEnv('HELM_REGISTRY_CONFIG', registryConfig);
    expect(await rendered('--fetch')).toEqual(INSTALLED);
  });

  it('trusts a missing version, but no missing name, once it has logged in as the deployer does', async () => {
    const { url, push, registryConfig } = await startRegistry(LOGIN);
    await push(shop('2.0.0'));
    vi.stubEnv('HELM_REGISTRY_CONFIG', registryConfig);
    const report = await open({
      'flux.yaml':
        fluxSource('HelmRepository', 'acme', `type: oci, url: '${url}', secretRef: {name: login}`) +
        helmRelease('a', fromRepository()) +
        helmRelease('b', fromRepository().replace('shop', 'till')),
    }).lint('--fetch');
    expect(errors(report)).toEqual([expect.stringContaining('there is no tag 1.0.0; the nearest is 2.0.0')]);
    expect(reasons(report)).toEqual([expect.stringContaining('missing or private')]);
  });

  it.each(['credHelpers', 'credsStore'])("runs the helper of %s with the user's environment", async (key) => {
    const { url, host, push } = await startRegistry(LOGIN);
    await push(shop('1.0.0'));
    const answer = JSON.stringify({ Username: LOGIN.user, Secret: LOGIN.password });
    const bin = makeDirectory({
      'docker-credential-cloud': `#!/bin/sh\n[ "$1 $(cat) $CLOUD_PROFILE" = "get ${host} work" ] && echo '${answer}'\n`,
    });
    chmodSync(join(bin, 'docker-credential-cloud'), 0o755);
    dockerConfig({ [key]: key === 'credsStore' ? 'cloud' : { [host]: 'cloud' } });
    const { rendered, lint } = installing(url);
    expect(reasons(await lint('--fetch'))).toEqual([expect.stringContaining('docker-credential-cloud is not on PATH')]);
    vi.stubEnv('PATH', [bin, process.env.PATH].join(delimiter));
    expect(reasons(await lint('--fetch'))).toEqual([expect.stringContaining('docker-credential-cloud failed')]);
    vi.stubEnv('CLOUD_PROFILE', 'work');
    expect(await rendered('--fetch')).toEqual(INSTALLED);
  });

  it.each([
    ['no login', undefined, ({ authorization }) => !authorization],
    ['a login that has expired', { auth: btoa('old:login') }, ({ authorization }) => !authorization],
    ['a password', { auth: AUTH }, ({ authorization }) => authorization === BASIC],
    ['an identity token', { identitytoken: 'mine' }, (_, form) => form.get('refresh_token') === 'mine'],
  ])("gets a token with %s, and keeps it from the layers' host", async (_, entry, isLetIn) => {
    const { host, url, storage } = await startTokenRegistry(isLetIn);
    dockerConfig({ auths: { [`https://${host}/v1/`]: entry, 'other.example.test': { auth: AUTH } } });
    expect(await installing(url).rendered('--fetch')).toEqual(INSTALLED);
    expect(storage.requests).toHaveLength(1);
    expect(loginsSeenBy(storage)).toEqual([]);
  });

  it('uses plain HTTP only where the source asks, and then sends only a login that is for it', async () => {
    const [registry, proxy] = [await startRegistry(LOGIN), await startProxy()];
    await registry.push(shop('1.0.0'));
    for (const name of ['HTTP_PROXY', 'HTTPS_PROXY']) vi.stubEnv(name, proxy.url);
    const host = `registry.example.test:${registry.port}`;
    dockerConfig({ auths: { [host]: { auth: AUTH } } });
    const secure = await installing(`oci://${host}/charts`).lint('--fetch');
    expect(reasons(secure)).toEqual([expect.stringContaining('does not speak HTTPS')]);
    const { lint, rendered } = open(script(`helm install a oci://${host}/charts/shop --version 1.0.0 --plain-http`));
    expect(reasons(await lint('--fetch'))).toEqual([expect.stringContaining('are not sent over plain HTTP')]);
    expect(loginsSeenBy(proxy)).toEqual([]);
    dockerConfig({ auths: { [`http://${host}`]: { auth: AUTH } } });
    expect(await rendered('--fetch')).toEqual(INSTALLED);
  });

  it('uses the password of `helm repo add`, or of the URL', async () => {
    const { url, host } = await startRepository([shop('1.0.0')], undefined, needsLogin);
    const { lint, rendered } = installing(`${url}/stable`);
    for (const other of [`${url}/sta`, `https://${host}/stable`]) {
      helmRepoAdd({ url: other });
      expect(reasons(await lint('--fetch'))).toEqual([expect.stringContaining('401 Unauthorized')]);
    }
    helmRepoAdd({ url: `${url}/stable/` });
    expect(await rendered('--fetch')).toEqual(INSTALLED);
    expect(await installing(`http://${LOGIN.user}:${LOGIN.password}@${host}`).rendered('--fetch')).toEqual(INSTALLED);
  });

  it.each([false, true])('passes a password to the host that the index names: %s', async (passes) => {
    const last = await startRepository([shop('1.0.0')]);
    const named = await startServer(({ url }, response) => response.writeHead(302, { location: last.url + url }).end());
    const { url } = await startRepository(
      [{ ...shop('1.0.0'), url: `${named.url}/shop-1.0.0.tgz`, digest: '' }],
      undefined,
      needsLogin,
    );
    helmRepoAdd({ url, pass_credentials_all: passes });
    expect(await installing(url).rendered('--fetch')).toEqual(INSTALLED);
    expect(loginsSeenBy(named)).toEqual(passes ? [BASIC] : []);
    expect(loginsSeenBy(last)).toEqual([]);
  });

  it("uses a repository's authority and client certificate", async () => {
    const [own, client] = [makeCertificate(), makeCertificate()];
    const { url } = await startRepository([shop('1.0.0')], { ...own, ca: client.cert, requestCert: true });
    const { lint, rendered } = installing(url);
    helmRepoAdd({ url, caFile: join(own.certFile, '../gone') });
    expect(reasons(await lint('--fetch'))).toEqual([expect.stringContaining('gone: no such file')]);
    helmRepoAdd({ url, caFile: own.certFile });
    expect(reasons(await lint('--fetch'))).toEqual([expect.stringContaining('could not be downloaded')]);
    helmRepoAdd({ url, caFile: own.certFile, certFile: client.certFile, keyFile: client.keyFile });
    expect(await rendered('--fetch')).toEqual(INSTALLED);
  });
});
