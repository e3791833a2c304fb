import { isDeepStrictEqual } from 'node:util';
import { dump } from 'js-yaml';
import { identityOf } from '../../../src/analysis/changes/pairs.ts';
import { predecessorsOf } from '../../../src/analysis/changes/unseen.ts';
import { consequencesOf, unitConsequencesOf } from '../../../src/analysis/diff/consequences.ts';
import { withWorkspace } from '../../../src/workspace/workspace.ts';
import { makeRepository, ORIGIN } from '../../support/repository.ts';

const textOf = (content) =>
  typeof content === 'string'
    ? content
    : [content]
        .flat()
        .map((document) => dump(document, { skipInvalid: true, noRefs: true, lineWidth: -1 }))
        .join('---\n');

const under = (prefix, files) => Object.entries(files).map(([name, content]) => [prefix + name, textOf(content)]);

/** A repository whose last commit turns one set of files into another. A file is text, an object or a list of them. */
export const changeOf = (before, after) =>
  makeRepository(new Map([...under('@base/', before), ...under('@new/', after)]));

const show = (subject) => (each) => `${subject} ${each.kind}${each.losesData ? '!' : ''}: ${each.text}`;

/** `Job migrate reruns: …` for each consequence to the unit named `app` and to objects. A `!` marks a loss of data. */
export function consequences(before, after, options = {}) {
  return withWorkspace({ cwd: changeOf(before, after), ...options }, [], async (workspace) => {
    const base = await workspace.world(await workspace.snapshot({ at: 'HEAD~1' }));
    const world = { ...(await workspace.world(await workspace.snapshot())), base };
    const predecessors = predecessorsOf(world);
    const objectsOf = (revision) =>
      new Map(
        revision
          .units()
          .flatMap((unit) => unit.objects.map((object) => ({ unit, object })))
          .filter(({ object }) => !/fluxcd|argoproj/.test(object.group))
          .map((owned) => [identityOf(owned), owned]),
      );
    const [olds, news] = [objectsOf(base), objectsOf(world)];
    const lines = { objects: [], unit: [] };
    for (const id of new Set([...olds.keys(), ...news.keys()])) {
      const change = { before: olds.get(id), after: news.get(id) };
      const hasMoved = predecessors.get(change.after?.unit) !== change.before?.unit;
      if (!hasMoved && isDeepStrictEqual(change.before?.object.value, change.after?.object.value)) continue;
      lines.objects.push(
        ...(await consequencesOf(world, change)).map(show((change.after ?? change.before).object.name)),
      );
    }
    const [old, named] = [base, world].map((revision) => revision.units().find(({ name }) => name === 'app'));
    const now = named ?? world.units().find((unit) => old && predecessors.get(unit) === old);
    lines.unit = (await unitConsequencesOf(world, { before: old, after: now })).map(show('unit'));
    return [...lines.objects, ...lines.unit];
  });
}

export const object = (apiVersion, kind, name, { annotations, labels, ...rest } = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'shop', annotations, labels },
  ...rest,
});

export const workload = ({ kind = 'Deployment', name = 'web', image = 'web:1', selects = 'web', ...more } = {}) =>
  object('apps/v1', kind, name, {
    annotations: more.annotations,
    spec: {
      selector: { matchLabels: { app: selects } },
      serviceName: kind === 'StatefulSet' ? name : undefined,
      template: {
        metadata: { labels: { app: selects, ...more.podLabels }, annotations: more.podAnnotations },
        spec: { containers: [{ name: 'main', image, ...more.container }], volumes: more.volumes },
      },
      ...more.spec,
    },
  });

export const job = ({ name = 'migrate', image = 'web:1', spec, ...rest } = {}) =>
  object('batch/v1', 'Job', name, {
    ...rest,
    spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image }] } }, ...spec },
  });

export const CLAIM_SPEC = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };

export const claim = ({ spec, ...rest } = {}) =>
  object('v1', 'PersistentVolumeClaim', 'data', { ...rest, spec: { ...CLAIM_SPEC, ...spec } });

export const configMap = (data = {}, rest = {}) => object('v1', 'ConfigMap', 'settings', { data, ...rest });

export const crd = (labels = undefined) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'carts.example.com', labels },
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: 'Cart', plural: 'carts' },
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
  },
});

/** It keeps a unit from being empty. */
const anchor = (name) => object('v1', 'ServiceAccount', `of-${name}`);

const SOURCE = { kind: 'GitRepository', name: 'flux-system', namespace: 'flux-system' };
const declaration = (apiVersion, kind, name, namespace, { metadata, ...spec }) => ({
  apiVersion,
  kind,
  metadata: { name, namespace, ...metadata },
  spec,
});

const kustomization = (name, spec) =>
  declaration('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', name, 'flux-system', {
    interval: '1h',
    path: `./${name}`,
    prune: true,
    sourceRef: SOURCE,
    ...spec,
  });

/** A Flux entry point that applies all of `cluster/`. */
export const FLUX_ROOT = {
  'cluster/flux-system/gotk-sync.yaml': [
    declaration('source.toolkit.fluxcd.io/v1', 'GitRepository', 'flux-system', 'flux-system', {
      interval: '1m',
      url: ORIGIN,
      ref: { branch: 'main' },
    }),
    kustomization('flux-system', { path: './cluster' }),
  ],
};

const argoSpec = (path, spec) => ({
  project: 'default',
  source: { repoURL: ORIGIN, path },
  destination: { server: 'https://kubernetes.default.svc', namespace: 'shop' },
  syncPolicy: { automated: { prune: true } },
  ...spec,
});
const application = (name, path, spec) =>
  declaration('argoproj.io/v1alpha1', 'Application', name, 'argocd', argoSpec(path, spec));

export const ARGO_ROOT = {
  'root.yaml': application('root', 'apps'),
  'apps/anchor.yaml': anchor('root'),
};

const manifests = (name, objects) => ({ [`${name}/all.yaml`]: [anchor(name), ...objects] });

const chart = (name, objects, version = '1.0.0') => ({
  [`${name}/Chart.yaml`]: { apiVersion: 'v2', name, version },
  [`${name}/templates/all.yaml`]: [anchor(name), ...objects],
});

/** Each gives the files of a unit that deploys `objects` with these settings. */
export const DEPLOYERS = {
  flux: (objects, spec = {}, name = 'app') => ({
    ...FLUX_ROOT,
    [`cluster/${name}.yaml`]: kustomization(name, spec),
    ...manifests(name, objects),
  }),
  release: (objects, { version, reconcileStrategy = 'Revision', ...spec } = {}, name = 'app') => ({
    ...FLUX_ROOT,
    [`cluster/${name}.yaml`]: declaration('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, 'shop', {
      interval: '1h',
      chart: { spec: { chart: `./${name}`, sourceRef: SOURCE, reconcileStrategy } },
      ...spec,
    }),
    ...chart(name, objects, version),
  }),
  resourceSet: (objects, spec = {}) => ({
    ...FLUX_ROOT,
    'cluster/app.yaml': declaration('fluxcd.controlplane.io/v1', 'ResourceSet', 'app', 'shop', {
      resources: [anchor('app'), ...objects],
      ...spec,
    }),
  }),
  argo: (objects, spec = {}, name = 'app') => ({
    ...ARGO_ROOT,
    [`apps/${name}.yaml`]: application(name, name, spec),
    ...manifests(name, objects),
  }),
  set: (objects, { names = ['app'], app, ...spec } = {}) => ({
    ...ARGO_ROOT,
    'apps/set.yaml': declaration('argoproj.io/v1alpha1', 'ApplicationSet', 'set', 'argocd', {
      generators: [{ list: { elements: names.map((name) => ({ name })) } }],
      template: { metadata: { name: '{{name}}' }, spec: argoSpec('{{name}}', app) },
      ...spec,
    }),
    ...manifests('app', objects),
  }),
  helm: (objects, { command = 'upgrade --install', flags = '-n shop' } = {}) => ({
    'deploy.sh': `helm ${command} app ./app ${flags}\n`,
    ...chart('app', objects),
  }),
  helmfile: (objects, release = {}) => ({
    'helmfile.yaml': { releases: [{ name: 'app', namespace: 'shop', chart: './app', ...release }] },
    ...chart('app', objects),
  }),
  terraform: (objects, { namespace = 'shop' } = {}) => ({
    'main.tf': `resource "helm_release" "app" {\n  name = "app"\n  namespace = "${namespace}"\n  chart = "./app"\n}\n`,
    ...chart('app', objects),
  }),
  open: (objects) => manifests('app', objects),
};
