import { dump } from 'js-yaml';
import { diff } from '../../src/index.ts';
import { makeRepository, ORIGIN } from '../support/repository.ts';
import { synclint } from '../support/run.ts';

export const yaml = (...documents) => documents.map((document) => dump(document, { noRefs: true })).join('---\n');

export const object = (apiVersion, kind, name, rest = {}) => ({
  apiVersion,
  kind,
  ...rest,
  metadata: { name, namespace: 'shop', ...rest.metadata },
});

export const configMap = (name, data) => object('v1', 'ConfigMap', name, { data });

export const deployment = (container = {}, pod = {}) =>
  object('apps/v1', 'Deployment', 'web', {
    spec: {
      selector: { matchLabels: { app: 'web' } },
      template: {
        metadata: { labels: { app: 'web' }, ...pod },
        spec: { containers: [{ name: 'web', image: 'acme/web:1.0', ...container }] },
      },
    },
  });

export const kustomization = (name, path, spec = {}) =>
  object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', name, {
    metadata: { namespace: 'flux-system' },
    spec: { interval: '10m', path, prune: true, sourceRef: { kind: 'GitRepository', name: 'flux-system' }, ...spec },
  });

/** The files of a Flux cluster that applies the directory `apps`. */
export const cluster = (name, spec = {}) => ({
  [`clusters/${name}/sync.yaml`]: yaml(
    object('source.toolkit.fluxcd.io/v1', 'GitRepository', 'flux-system', {
      metadata: { namespace: 'flux-system' },
      spec: { interval: '1m', url: ORIGIN, ref: { branch: 'main' } },
    }),
    kustomization('flux-system', `./clusters/${name}`),
  ),
  [`clusters/${name}/apps.yaml`]: yaml(kustomization('apps', './apps', spec)),
});

export const release = (spec = {}) =>
  object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'web', {
    spec: {
      interval: '10m',
      chart: {
        spec: { chart: './chart', sourceRef: { kind: 'GitRepository', name: 'flux-system', namespace: 'flux-system' } },
      },
      ...spec,
    },
  });

export const chartFile = (version) => `apiVersion: v2\nname: web\nversion: ${version}\n`;

/** A repository whose last commit turns the files `before` into `after`. */
export function repositoryOf(common, before, after) {
  const under = (prefix, files) => Object.entries(files).map(([name, text]) => [prefix + name, text]);
  return makeRepository(new Map([...under('', common), ...under('@base/', before), ...under('@new/', after)]));
}

export const diffOf = (common, before, after, options = {}) =>
  diff({ cwd: repositoryOf(common, before, after), base: 'HEAD~1', ...options });

export const printed = (cwd, ...args) =>
  synclint(cwd, ['diff', '--base', 'HEAD~1', ...args], { columns: 80, env: { NO_COLOR: '1' } });

/** `changed Deployment web` for each object. */
export const briefly = ({ objects }) => objects.map(({ change, kind, name }) => `${change} ${kind} ${name}`);
