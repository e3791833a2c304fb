import { expect, it } from 'vitest';
import { application, configMap, names, source, unitsOf, yaml } from './manifests.ts';

const shell = (script) => ({ generate: { command: ['sh', '-c'], args: [script] } });
const BUILD = shell('kustomize build --enable-helm');
const manifest = (spec) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'ConfigManagementPlugin',
  metadata: { name: 'build' },
  spec,
});
const inValues = (spec) => ({ configs: { cmp: { plugins: { build: spec } } } });

/** The objects of an Application with that plugin, and its gaps. */
async function seen(definitions, name = 'build') {
  const [unit] = await unitsOf({
    'shop.yaml': yaml(application({ source: source({ path: 'app', plugin: { name } }) })),
    'app/kustomization.yaml': yaml({ namePrefix: 'shop-', resources: ['a.yaml'] }),
    'app/a.yaml': yaml(configMap('a')),
    'install/argocd.yaml': yaml(...definitions),
  });
  return [...names(unit.objects), ...unit.gaps.map(({ reason }) => reason)];
}

it.each([
  ["in the values of Argo CD's chart", inValues(BUILD)],
  ['as a manifest', manifest({ generate: { command: ['kustomize', 'build', '.'] } })],
  ['as text in a ConfigMap', configMap('plugins', { 'plugin.yaml': yaml(manifest(BUILD)) })],
  ['with a version', manifest({ ...BUILD, version: 'v1' }), 'build-v1'],
])('builds a plugin that only runs kustomize, %s', async (_, definition, name) => {
  expect(await seen([definition], name)).toEqual(['shop-a']);
});

it.each([
  ['a pipe', [inValues(shell('kustomize build . | envsubst'))]],
  ['a second line', [inValues(shell('kustomize build\ncat more.yaml'))]],
  ['another directory', [inValues(shell('kustomize build overlays/prod'))]],
  ['plugins of its own', [inValues(shell('kustomize build --enable-alpha-plugins'))]],
  ['an init', [inValues({ ...BUILD, init: { command: ['make'] } })]],
  ['another name', [manifest({ ...BUILD, version: 'v1' })]],
  ['a namesake that does more', [inValues(BUILD), manifest(shell('make'))]],
])('leaves a plugin with %s unseen', async (_, definitions) => {
  expect(await seen(definitions)).toEqual(['a plugin renders app, and plugins are never run']);
});
