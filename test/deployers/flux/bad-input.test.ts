import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ORIGIN } from '../../support/repository.ts';
import { lintFiles } from '../../support/run.ts';
import { cluster, configMap, gitRef, gitRepository, helmRelease, kustomization, object, yaml } from './manifests.ts';

const patches = [{ target: { kind: 'ConfigMap' }, patch: '[]' }];
const source = { kind: 'ConfigMap', name: 'vars' };
const SOUND = [
  kustomization('app', './app', {
    sourceRef: gitRef('other'),
    patches,
    patchesJson6902: [{ target: { kind: 'Pod' }, patch: [] }],
    images: [{ name: 'a', newTag: 'b' }],
    commonMetadata: { labels: { a: 'b' } },
    postBuild: { substitute: { A: 'a' }, substituteFrom: [source] },
  }),
  kustomization('made', './', {
    sourceRef: { kind: 'ExternalArtifact', name: 'made' },
    kubeConfig: { secretRef: { name: 'a' } },
  }),
  gitRepository('other', { ignore: '*.md', sparseCheckout: ['app'] }),
  configMap('vars', { A: 'a' }),
  helmRelease(
    'web',
    { values: { a: 1 }, valuesFrom: [{ ...source, valuesKey: 'A', targetPath: 'a' }] },
    { chart: 'app', valuesFiles: ['x'] },
  ),
  object('source.extensions.fluxcd.io/v1beta1', 'ArtifactGenerator', 'maker', {
    spec: {
      sources: [{ alias: 'a', ...gitRef() }],
      artifacts: [{ name: 'made', copy: [{ from: '@a/app/**', to: '@artifact/', exclude: ['x'] }] }],
    },
  }),
  object('fluxcd.controlplane.io/v1', 'ResourceSet', 'set', {
    spec: { inputs: [{ a: 'a' }], resources: [configMap('<< inputs.a >>')] },
  }),
  object('fluxcd.controlplane.io/v1', 'FluxInstance', 'flux', {
    spec: { distribution: { version: '2.x' }, sync: { url: ORIGIN, path: 'cluster' }, kustomize: { patches } },
  }),
];

const pathsIn = (value) =>
  typeof value === 'object'
    ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((path) => [key, ...path])])
    : [];

const fields = pathsIn(SOUND).filter((path) => ['spec', 'data'].includes(path[1]));
const JUNK = [
  null,
  1,
  true,
  '',
  '/',
  '../..',
  '${',
  '${A}',
  '[',
  '!',
  '\\',
  '@a',
  '__proto__',
  [],
  [null],
  [[]],
  {},
  { a: {} },
];

test('no value in a Flux object stops the run', { timeout: 120_000 }, async () => {
  const changes = fc.array(fc.tuple(fc.constantFrom(...fields), fc.constantFrom(...JUNK)), {
    minLength: 6,
    maxLength: 6,
  });
  const property = fc.asyncProperty(changes, async (chosen) => {
    const objects = JSON.parse(JSON.stringify(SOUND));
    // Deepest first, so that each path still exists.
    for (const [path, junk] of chosen.toSorted(([a], [b]) => b.length - a.length)) {
      path.slice(0, -1).reduce((value, key) => value[key], objects)[path.at(-1)] = structuredClone(junk);
    }
    const { internalErrors } = await lintFiles({
      ...cluster(...objects),
      'app/a.yaml': yaml(configMap('a', { a: '${A}' })),
    });
    expect(internalErrors).toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: 30 });
});
