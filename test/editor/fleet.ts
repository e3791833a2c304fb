import { ORIGIN } from '../support/repository.ts';
import { editorOn } from './support.ts';

export const flux = (name, path, more = '') => `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: ${name}
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ${path}
${more}`;

export const object = (kind, name, more = '', apiVersion = 'v1') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n${more}`;

export const deployment = (spec, name = 'web') => object('Deployment', name, `spec:\n${spec}`, 'apps/v1');

const cluster = (name) => ({
  [`clusters/${name}/flux-system/gotk-sync.yaml`]: `${object(
    'GitRepository',
    'flux-system',
    `  namespace: flux-system\nspec: {url: '${ORIGIN}', interval: 1m, ref: {branch: main}}\n`,
    'source.toolkit.fluxcd.io/v1',
  )}---\n${flux('flux-system', `./clusters/${name}`)}`,
  [`clusters/${name}/apps.yaml`]: flux('apps', `./apps/${name}`),
  [`apps/${name}/kustomization.yaml`]: 'namespace: shop\nresources:\n- ../base\n',
});

/** Two clusters, each with an overlay of one base. */
const FLEET = {
  ...cluster('dev'),
  ...cluster('prod'),
  'apps/base/kustomization.yaml': 'resources:\n- web.yaml\n',
  'apps/base/web.yaml': deployment(`  replicas: 1
  template:
    spec:
      containers:
      - name: proxy
        image: envoy:1
      - name: web
        image: web:1
        args: [serve, --quiet]
`),
};

/** `mark` is some text of `file`, with the cursor in it. */
export function fleetWith(files, file = undefined, mark = '') {
  const all = { ...FLEET, ...files };
  return editorOn(file ? { ...all, [file]: all[file].replace(mark.replace('‸', ''), () => mark) } : all);
}

export const prod = (more) => ({ 'apps/prod/kustomization.yaml': `namespace: shop\nresources:\n- ../base\n${more}` });

export const patched = (spec) => ({
  ...prod('patches:\n- path: patch.yaml\n'),
  'apps/prod/patch.yaml': deployment(spec),
});

export const containers = (items) =>
  `  template:\n    spec:\n      containers:\n${items.replace(/^(?=.)/gm, '      ')}`;
