import { describe, expect, it } from 'vitest';
import { lint } from '../../../src/index.ts';
import {
  ARGO_ROOT,
  CLAIM_SPEC,
  changeOf,
  claim,
  consequences,
  crd,
  DEPLOYERS,
  FLUX_ROOT,
  job,
  workload,
} from './support.ts';

const { flux, release, resourceSet, argo, set, helm, helmfile, terraform } = DEPLOYERS;

const KEEP = { 'helm.sh/resource-policy': 'keep' };
const syncOption = (option) => ({ 'argocd.argoproj.io/sync-options': option });
const FINALIZER = { metadata: { finalizers: ['resources-finalizer.argocd.argoproj.io'] } };
const about = (subject, lines) =>
  lines.filter((line) => line.startsWith(`${subject} `)).map((line) => line.slice(subject.length + 1));
const containing = (...texts) => texts.flatMap((text) => (text ? expect.stringContaining(text) : []));

describe('a claim leaves its unit', () => {
  it.each([
    [
      'flux',
      {},
      {},
      'pruned!: Flux deletes it, since prune is on, and its data is lost unless its volume is retained.',
    ],
    ['flux', { prune: false }, {}, 'left-behind: It stays in the cluster, since prune is off.'],
    ['flux', {}, { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' }, 'since it is marked prune: disabled'],
    ['flux', {}, { 'kustomize.toolkit.fluxcd.io/ssa': 'Ignore' }, undefined],
    [
      'resourceSet',
      {},
      {},
      'pruned!: The Flux Operator deletes it, and its data is lost unless its volume is retained.',
    ],
    ['resourceSet', {}, { 'fluxcd.controlplane.io/prune': 'disabled' }, 'since it is marked prune: disabled'],
    ...['release', 'helm', 'helmfile', 'terraform'].flatMap((name) => [
      [name, {}, {}, 'pruned!: Helm deletes it on the upgrade, and its data is lost unless its volume is retained.'],
      [name, {}, KEEP, 'since it has helm.sh/resource-policy: keep'],
    ]),
    ['helm', {}, { 'helm.sh/hook': 'pre-install' }, 'since Helm does not delete old hooks'],
    [
      'argo',
      {},
      {},
      'pruned!: Argo CD deletes it, since automated prune is on, and its data is lost unless its volume is retained.',
    ],
    ['set', {}, {}, 'pruned!: Argo CD deletes it'],
    ['argo', { syncPolicy: { automated: {} } }, {}, 'since automated prune is off'],
    ['argo', {}, syncOption('Prune=false'), 'since Prune=false is set'],
    ['argo', {}, syncOption('Prune=confirm'), 'pruned!: Argo CD deletes it once someone confirms that'],
    ['argo', {}, { 'argocd.argoproj.io/hook': 'PreSync' }, 'since Argo CD does not prune hooks'],
    ['open', {}, {}, undefined],
  ])('under %s with %j and %j', async (name, spec, annotations, expected) => {
    const [before, after] = [[claim({ annotations })], []].map((objects) => DEPLOYERS[name](objects, spec));
    expect(await consequences(before, after)).toEqual(containing(expected));
    const { findings } = await lint({ cwd: changeOf(before, after), base: 'HEAD~1' });
    const isUnconditional = expected?.startsWith('pruned!') && !expected.includes('confirms');
    expect(findings.some(({ rule }) => rule === 'k8s/prunes-data')).toBe(Boolean(isUnconditional));
  });

  it.each([
    ['Retain', 'data pruned: Flux deletes it, since prune is on; its volume is retained.'],
    ['Delete', 'data pruned!: Flux deletes it, since prune is on, and its data is lost.'],
  ])('and its class has the policy %s', async (reclaimPolicy, expected) => {
    const storageClass = {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name: 'kept' },
      provisioner: 'a',
      reclaimPolicy,
    };
    const data = claim({ spec: { storageClassName: 'kept' } });
    expect(await consequences(flux([storageClass, data]), flux([storageClass]))).toEqual([expected]);
  });

  it('that no longer builds', async () => {
    const broken = { ...flux([]), 'app/kustomization.yaml': 'resources: [missing.yaml]' };
    expect(await consequences(flux([claim()]), broken)).toEqual([
      'unit refused: It does not build, so nothing of it is deployed.',
    ]);
  });

  it('for a base that is out of view', async () => {
    const remote = { ...flux([]), 'app/kustomization.yaml': 'resources: [all.yaml, https://example.com/a/b//c]' };
    expect(await consequences(flux([claim()]), remote)).toEqual([]);
  });
});

it.each([
  [argo([crd()]), argo([]), 'since Argo CD does not track CRDs'],
  [{ ...helm([]), 'app/crds/a.yaml': crd() }, helm([]), 'since Helm never deletes what comes from crds/'],
  [
    helm([job({ annotations: { 'helm.sh/hook': 'pre-upgrade', 'helm.sh/hook-delete-policy': 'hook-succeeded' } })]),
    helm([]),
    undefined,
  ],
  [argo([claim()]), { ...argo([]), 'app/all.yaml': '' }, 'without allowEmpty'],
])('what a deployer never deletes: %#', async (before, after, expected) => {
  expect((await consequences(before, after)).slice(-1)).toEqual(containing(expected));
});

it.each([
  ['Retain', 'left-behind: The claims of its pods stay in the cluster.'],
  ['Delete', 'pruned!: The claims of its pods are deleted, since whenDeleted is Delete.'],
])('a StatefulSet is removed under %s', async (whenDeleted, expected) => {
  const spec = {
    persistentVolumeClaimRetentionPolicy: { whenDeleted },
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: CLAIM_SPEC }],
  };
  const lines = await consequences(flux([workload({ kind: 'StatefulSet', spec })]), flux([]));
  expect(about('web', lines)).toEqual(['pruned: Flux deletes it, since prune is on.', expected]);
});

describe('a unit is removed', () => {
  const data = [claim()];
  const without = (files, name) => Object.fromEntries(Object.entries(files).filter(([file]) => file !== name));
  const unpruned = {
    'root.yaml': { ...ARGO_ROOT['root.yaml'], spec: { ...ARGO_ROOT['root.yaml'].spec, syncPolicy: { automated: {} } } },
  };
  const preserving = { syncPolicy: { preserveResourcesOnDeletion: true } };
  const createOnly = { syncPolicy: { applicationsSync: 'create-update' } };
  it.each([
    [
      'a Kustomization',
      flux(data),
      FLUX_ROOT,
      'pruned!: Flux deletes it with its Kustomization',
      'pruned!: Flux deletes what it deployed.',
    ],
    ['one without prune', flux(data, { prune: false }), FLUX_ROOT, 'since prune is off', 'since prune is off'],
    ['one that orphans', flux(data, { deletionPolicy: 'Orphan' }), FLUX_ROOT, 'is Orphan', 'is Orphan'],
    ['a suspended one', flux(data, { suspend: true }), FLUX_ROOT, 'is suspended', 'is suspended'],
    [
      'a root',
      without(flux(data), Object.keys(FLUX_ROOT)[0]),
      {},
      'if the Kustomization is deleted from the cluster',
      'if the Kustomization is deleted',
    ],
    [
      'a HelmRelease',
      release(data),
      FLUX_ROOT,
      'pruned!: Helm deletes it with its HelmRelease',
      'pruned!: Helm uninstalls the release.',
    ],
    ['one that keeps its claim', release([claim({ annotations: KEEP })]), FLUX_ROOT, 'keep', 'pruned: Helm uninstalls'],
    [
      'a ResourceSet',
      resourceSet(data),
      FLUX_ROOT,
      'pruned!: The Flux Operator deletes it with its ResourceSet',
      'pruned!',
    ],
    ['an Application', argo(data), ARGO_ROOT, 'no resources finalizer', 'no resources finalizer'],
    [
      'one with a finalizer',
      argo(data, FINALIZER),
      ARGO_ROOT,
      'pruned!: Argo CD deletes it with its Application',
      'pruned!',
    ],
    [
      'one that spares its claim',
      argo([claim({ annotations: syncOption('Delete=false') })], FINALIZER),
      ARGO_ROOT,
      'Delete=false',
      'pruned:',
    ],
    [
      'one whose parent does not prune',
      { ...argo(data, FINALIZER), ...unpruned },
      { ...ARGO_ROOT, ...unpruned },
      'its Application is not deleted',
      'left-behind',
    ],
    [
      'an element of a set',
      set(data),
      set([], { names: [] }),
      'pruned!: Argo CD deletes it with its Application',
      'pruned!',
    ],
    ['a whole set', set(data), ARGO_ROOT, 'pruned!', 'pruned!'],
    ['a set that preserves', set(data, preserving), ARGO_ROOT, 'preserveResourcesOnDeletion', 'left-behind'],
    [
      'an element of a set that never deletes',
      set(data, createOnly),
      set([], { ...createOnly, names: [] }),
      'does not delete Applications',
      'left-behind',
    ],
    ['a helm command', helm(data), {}, 'since nothing uninstalls the release', 'left-behind'],
    ['a helmfile release', helmfile(data), {}, 'if the helmfile still lists that, as not installed', 'if the helmfile'],
    [
      'a helm_release',
      terraform(data),
      {},
      'pruned!: Helm deletes it with the release',
      'pruned!: Helm uninstalls the release.',
    ],
  ])('%s', async (_, before, after, ofClaim, ofUnit) => {
    const lines = await consequences(before, after);
    expect([...about('data', lines), ...about('unit', lines)]).toEqual(containing(ofClaim, ofUnit));
  });
});

describe('a unit stands for another deployment', () => {
  const elsewhere = { destination: { server: 'https://other.example.com', namespace: 'shop' } };
  it.each([
    [
      'release',
      { releaseName: 'new' },
      'recreated!: Helm uninstalls the release and installs it anew, since its release name changes.',
    ],
    [
      'terraform',
      { namespace: 'new' },
      'recreated!: Helm uninstalls the release and installs it anew, since its name or namespace changes.',
    ],
    [
      'helm',
      { flags: '-n new' },
      'left-behind: What it deployed before stays, since nothing uninstalls the old release.',
    ],
    [
      'helmfile',
      { namespace: 'new' },
      'left-behind: What it deployed before stays, since nothing uninstalls the old release.',
    ],
    [
      'argo',
      elsewhere,
      'left-behind: What it deployed before stays, since the Application now has another destination.',
    ],
  ])('under %s with %j', async (name, spec, expected) => {
    const lines = await consequences(DEPLOYERS[name]([claim()]), DEPLOYERS[name]([claim()], spec));
    expect(about('unit', lines)[0]).toBe(expected);
  });

  it('and the lint does not say that helm deletes from the old namespace', async () => {
    const data = { ...claim(), metadata: { name: 'data' } };
    const { findings } = await lint({ cwd: changeOf(helm([data]), helm([data], { flags: '-n new' })), base: 'HEAD~1' });
    expect(findings).toEqual([]);
  });
});

describe('a claim moves to another unit', () => {
  const RACE = 'pruned!: Flux may delete it';
  it.each([
    ['flux', {}, 'flux', {}, [RACE]],
    ['flux', { prune: false }, 'flux', {}, ['adopted: Flux takes it over in place.']],
    ['flux', { prune: false }, 'release', {}, ['adopted: Helm takes it over in place.']],
    [
      'flux',
      { prune: false },
      'release',
      { upgrade: { disableTakeOwnership: true } },
      ['refused: Helm refuses it, since it belongs to another owner.'],
    ],
    [
      'flux',
      {},
      'release',
      { upgrade: { disableTakeOwnership: true } },
      [RACE, 'refused: Helm refuses it while it is still there'],
    ],
    ['release', {}, 'flux', {}, ['pruned!: Helm may delete it']],
    ['argo', {}, 'argo', {}, ['pruned!: Argo CD may delete it']],
  ])('from %s with %j to %s with %j', async (from, oldSpec, to, newSpec, expected) => {
    const holding = (old, now) => ({ ...DEPLOYERS[from](old, oldSpec), ...DEPLOYERS[to](now, newSpec, 'heir') });
    expect(await consequences(holding([claim()], []), holding([], [claim()]))).toEqual(containing(...expected));
  });

  it('because its Kustomization is renamed', async () => {
    expect(about('data', await consequences(flux([claim()]), flux([claim()], {}, 'heir')))).toEqual(containing(RACE));
  });

  it.each([
    ['', 'refused: Helm refuses the new release, since ServiceAccount of-app and PersistentVolumeClaim data belong to'],
    ['--take-ownership', 'adopted: ServiceAccount of-app and PersistentVolumeClaim data pass to the new release'],
  ])('because helm names another release, with flags %j', async (flags, expected) => {
    const renamed = { ...helm([claim()]), 'deploy.sh': `helm upgrade --install heir ./app -n shop ${flags}\n` };
    expect(await consequences(helm([claim()]), renamed)).toEqual(containing('left-behind', expected));
  });
});
