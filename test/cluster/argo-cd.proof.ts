/** The harness itself: what the other Argo CD proofs take for granted. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useArgoCd } from './argo-cd.ts';
import { ARGO_API } from './argo-servers.ts';

const argo = useArgoCd();

const settings = (level) => ({
  'shop/settings.yaml': `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {level: ${level}}}`,
});

const application = (name, repoURL, namespace, path = 'shop') => ({
  apiVersion: ARGO_API,
  kind: 'Application',
  metadata: { name },
  spec: {
    project: 'default',
    source: { repoURL, path, targetRevision: 'main' },
    destination: { server: 'https://kubernetes.default.svc', namespace },
  },
});

test.concurrent('an Application builds and syncs each commit', async () => {
  const [repository, namespace] = [argo.repository(), await argo.api.namespace()];
  for (const level of ['info', 'debug']) {
    repository.commit(settings(level));
    const { objects } = await argo.manifests(application('shop', repository.url, namespace));
    expect(objects).toMatchObject([{ kind: 'ConfigMap', data: { level } }]);
    expect(await argo.sync('shop')).toMatchObject({ phase: 'Succeeded' });
    expect(await argo.api.get(objects[0])).toMatchObject({ data: { level } });
  }
});

test.concurrent('an ApplicationSet makes an Application of each directory', async () => {
  const repository = argo.repository();
  repository.commit(settings('info'));
  const { metadata, spec } = application('made-{{path}}', repository.url, 'default', '{{path}}');
  const generators = [{ git: { repoURL: repository.url, revision: 'main', directories: [{ path: '*' }] } }];
  const set = { apiVersion: ARGO_API, kind: 'ApplicationSet', metadata: { name: 'all' } };
  expect(await argo.generate({ ...set, spec: { generators, template: { metadata, spec } } })).toMatchObject({
    error: undefined,
    applications: [{ metadata: { name: 'made-shop' } }],
  });
});

test('Argo CD and Redis listen only on loopback', async () => {
  await argo.generate({
    apiVersion: ARGO_API,
    kind: 'ApplicationSet',
    metadata: { name: 'none' },
    spec: { generators: [] },
  });
  const children = readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8').match(/\d+/g);
  const sockets = execFileSync('ss', ['-Hltnp'], { encoding: 'utf8' }).split('\n');
  const ours = sockets.filter((line) => children.some((pid) => line.includes(`pid=${pid},`)));
  expect(new Set(ours.map((line) => /(\S+):\d+ /.exec(line)[1]))).toEqual(new Set(['127.0.0.1']));
});
