import { describe, expect, it } from 'vitest';
import { lint } from '../../../src/index.ts';
import { changeOf, claim, configMap, consequences, crd, DEPLOYERS, job, object, workload } from './support.ts';

const { flux, release, argo, set, helm } = DEPLOYERS;

const containing = (...texts) => texts.flatMap((text) => (text ? expect.stringContaining(text) : []));
const REPLACE = { 'argocd.argoproj.io/sync-options': 'Force=true,Replace=true' };
const helmHook = (events, more) => ({ 'helm.sh/hook': events, ...more });
const argoHook = (type, more) => ({ 'argocd.argoproj.io/hook': type, ...more });
const errorsOf = async (before, after) =>
  (await lint({ cwd: changeOf(before, after), base: 'HEAD~1', newOnly: true })).findings.filter(
    ({ level }) => level === 'error',
  );

it.each(Object.keys(DEPLOYERS))('a new selector is refused under %s', async (name) => {
  const deploy = DEPLOYERS[name];
  const start = name === 'open' ? 'If the base is deployed, the' : 'The';
  expect(await consequences(deploy([workload()]), deploy([workload({ selects: 'new' })]))).toEqual([
    `web refused: ${start} API server refuses the update, since spec.selector cannot change.`,
  ]);
});

describe('a Job gets a new image', () => {
  const FORCED = 'makes it anew by force, since spec.template cannot change, so it runs again.';
  it.each([
    ['flux', {}, {}, 'refused: The API server refuses the update, since spec.template cannot change.'],
    ['flux', { force: true }, {}, FORCED],
    ['flux', {}, { 'kustomize.toolkit.fluxcd.io/ssa': 'IfNotPresent' }, 'held: Flux does not update it'],
    ['flux', {}, { 'kustomize.toolkit.fluxcd.io/reconcile': 'disabled' }, 'held: Flux does not apply it'],
    ['resourceSet', {}, { 'fluxcd.controlplane.io/force': 'enabled' }, FORCED],
    ['resourceSet', { metadata: { annotations: { 'fluxcd.controlplane.io/force': 'enabled' } } }, {}, FORCED],
    ['argo', {}, REPLACE, FORCED],
    ['release', { upgrade: { force: true } }, {}, 'refused'],
    ['release', {}, helmHook('pre-upgrade'), 'reruns: It runs again, as a hook of the upgrade.'],
    ['terraform', {}, helmHook('post-upgrade'), 'reruns: It runs again, as a hook of the upgrade.'],
    ['helm', {}, helmHook('post-install'), 'held: It is a hook of another event'],
    ['helm', {}, helmHook('test'), undefined],
    ['helm', { flags: '--no-hooks' }, helmHook('pre-upgrade'), undefined],
  ])('under %s with %j and %j', async (name, spec, annotations, expected) => {
    const [before, after] = ['a:1', 'a:2'].map((image) => DEPLOYERS[name]([job({ image, annotations })], spec));
    expect(await consequences(before, after)).toEqual(containing(expected));
    const isRefused = (await errorsOf(before, after)).some(({ rule }) => rule === 'k8s/immutable-change');
    expect(isRefused).toBe(expected?.startsWith('refused') ?? false);
  });

  it('and is a hook, which alone starts no sync', async () => {
    const [before, after] = ['a:1', 'a:2'].map((image) => argo([job({ image, annotations: argoHook('PreSync') })]));
    expect(await consequences(before, after)).toEqual([
      'migrate reruns: It runs again, as a hook of the sync.',
      'unit held: A change to hooks alone starts no sync, so it waits for the next one.',
    ]);
  });

  it('and has a TTL', async () => {
    const [before, after] = ['a:1', 'a:2'].map((image) =>
      helm([job({ image, spec: { ttlSecondsAfterFinished: 60 } })]),
    );
    expect(await consequences(before, after)).toEqual(containing('unless its TTL has deleted the old Job'));
  });
});

it.each([
  ['is added', [], [job()], 'reruns: It runs, as a new Job.'],
  ['is added suspended', [], [job({ spec: { suspend: true } })], undefined],
  ['is resumed', [job({ spec: { suspend: true } })], [job()], 'reruns: It runs, since it is no longer suspended.'],
  [
    'gets a label',
    [job()],
    [job({ labels: { a: 'b' } })],
    'no-restart: It is updated in place, and does not run again.',
  ],
])('a Job %s', async (_, before, after, expected) => {
  expect(await consequences(flux(before), flux(after))).toEqual(containing(expected));
});

it('force empties a claim', async () => {
  const [before, after] = ['a', 'b'].map((storageClassName) =>
    flux([claim({ spec: { storageClassName } })], { force: true }),
  );
  expect(await consequences(before, after)).toEqual([
    'data recreated!: Flux deletes it and makes it anew by force, since spec.storageClassName cannot change, and its data is lost unless its volume is retained.',
  ]);
});

describe('another object changes beside', () => {
  it.each([
    ['release', job({ annotations: helmHook('pre-upgrade') }), 'Job migrate runs again, as a hook of the upgrade.'],
    ['helmfile', job({ annotations: helmHook('pre-upgrade') }), 'Job migrate runs again, as a hook of the upgrade.'],
    ['helm', job({ annotations: helmHook('pre-install') }), undefined],
    ['helm', job({ annotations: helmHook('pre-upgrade', { 'helm.sh/hook-delete-policy': 'hook-failed' }) }), undefined],
    ['helm', job({ name: 'migrate-{{ .Release.Revision }}' }), 'runs again, under a new name on every upgrade.'],
    ['helm', job(), undefined],
    ['argo', job({ annotations: argoHook('PostSync') }), 'Job migrate runs again, as a hook of the sync.'],
    ['set', job({ annotations: helmHook('pre-install') }), 'Job migrate runs again, as a hook of the sync.'],
    ['argo', job({ annotations: argoHook('SyncFail') }), undefined],
    ['argo', job({ annotations: REPLACE }), 'Job migrate runs again, since Replace and Force are on.'],
    ['argo', claim({ annotations: REPLACE }), 'recreated!: PersistentVolumeClaim data is made anew'],
    ['flux', job({ annotations: helmHook('pre-upgrade') }), undefined],
  ])('under %s: %#', async (name, other, expected) => {
    const [before, after] = ['1', '2'].map((a) => DEPLOYERS[name]([configMap({ a }), other]));
    expect(await consequences(before, after)).toEqual(containing(expected));
  });

  it('but the interval of a HelmRelease starts no upgrade', async () => {
    const hook = job({ annotations: helmHook('pre-upgrade') });
    expect(await consequences(release([hook]), release([hook], { interval: '2h' }))).toEqual([]);
  });
});

describe('a unit holds a change back', () => {
  const OFF = { metadata: { annotations: { 'fluxcd.controlplane.io/reconcile': 'disabled' } } };
  it.each([
    ['flux', { suspend: true }, 'It is suspended'],
    ['release', { suspend: true }, 'It is suspended'],
    ['resourceSet', OFF, 'It is suspended'],
    ['release', { reconcileStrategy: 'ChartVersion' }, 'only when its version changes'],
    ['argo', { syncPolicy: {} }, 'It has no automated sync'],
    ['set', { app: { syncPolicy: {} }, strategy: { type: 'RollingSync' } }, undefined],
    ['helm', { command: 'install' }, 'helm install does not upgrade'],
  ])('under %s with %j', async (name, spec, expected) => {
    const [before, after] = ['1', '2'].map((a) => DEPLOYERS[name]([configMap({ a })], spec));
    expect(await consequences(before, after)).toEqual(containing(expected));
  });

  it.each([
    ['v1.2.0', 'Its source follows a tag or a commit'],
    ['main', undefined],
  ])('if its source follows the tag %s', async (tag, expected) => {
    const source = object('source.toolkit.fluxcd.io/v1', 'OCIRepository', 'fleet', {
      spec: { interval: '1h', url: 'oci://ghcr.io/acme/fleet', ref: { tag } },
    });
    const sourceRef = { kind: 'OCIRepository', name: 'fleet', namespace: 'shop' };
    const [before, after] = ['1', '2'].map((a) => ({
      ...flux([configMap({ a })], { sourceRef }),
      'cluster/source.yaml': source,
    }));
    expect(await consequences(before, after)).toEqual(containing(expected));
  });

  it('unless the chart gets a new version', async () => {
    const [before, after] = ['1', '2'].map((a) =>
      release([configMap({ a })], { reconcileStrategy: 'ChartVersion', version: `${a}.0.0` }),
    );
    expect(await consequences(before, after)).toEqual([]);
  });

  it('if its set only creates', async () => {
    const [before, after] = ['a', 'b'].map((project) =>
      set([], { syncPolicy: { applicationsSync: 'create-only' }, app: { project } }),
    );
    expect(await consequences(before, after)).toEqual(containing('since applicationsSync is create-only'));
  });

  it.each([
    ['helm', {}, crd(), 'Helm does not update it, since it comes from crds/.'],
    ['helm', {}, [], 'Helm does not install it, since it comes from crds/.'],
    ['release', {}, crd(), 'upgrade.crds is Skip'],
    ['release', { upgrade: { crds: 'Create' } }, crd(), 'upgrade.crds is Create'],
    ['release', { upgrade: { crds: 'Create' } }, [], undefined],
    ['release', { upgrade: { crds: 'CreateReplace' } }, crd(), undefined],
  ])('in crds/ under %s with %j: %#', async (name, spec, old, expected) => {
    const [before, after] = [old, crd({ a: 'b' })].map((content) => ({
      ...DEPLOYERS[name]([], spec),
      'app/crds/a.yaml': content,
    }));
    expect(await consequences(before, after)).toEqual(containing(expected));
  });
});

describe('an object that is not valid', () => {
  it.each([
    ['flux', workload({ spec: { replicas: 'two' } }), 'since spec.replicas is not valid.'],
    ['flux', workload({ spec: { replica: 2 } }), undefined],
    ['argo', workload({ spec: { replica: 2 } }), undefined],
    ['flux', workload({ container: { name: 'Main' } }), 'since spec.template.spec.containers[0].name is not valid.'],
    ['flux', { ...workload(), metadata: { ...workload().metadata, labels: { a: 1 } } }, undefined],
  ])('is refused under %s exactly if the lint has an error: %#', async (name, changed, expected) => {
    const [before, after] = [workload(), changed].map((each) => DEPLOYERS[name]([each]));
    expect(await consequences(before, after)).toEqual(containing(expected));
    const refusals = (await errorsOf(before, after)).filter(({ effect }) => effect.includes('API server'));
    expect(refusals).toHaveLength(expected ? 1 : 0);
  });

  it('is refused under flux for an unknown field, if Flux sends it as it is written', async () => {
    const role = object('rbac.authorization.k8s.io/v1', 'Role', 'web', { rulez: [] });
    expect(await consequences(flux([]), flux([role]))).toEqual(containing('since it has no field rulez.'));
  });

  it('is refused if it is added with a version that is gone', async () => {
    const old = object('policy/v1beta1', 'PodDisruptionBudget', 'web', { spec: { maxUnavailable: 1 } });
    expect(await consequences(flux([]), flux([old]), { versions: { kube: '1.33' } })).toEqual(
      containing('refuses it, since Kubernetes 1.33 does not serve its apiVersion.'),
    );
  });

  it('has no consequence if it was refused before too', async () => {
    const [before, after] = ['a:1', 'a:2'].map((image) => flux([workload({ image, spec: { replicas: 'two' } })]));
    expect(await consequences(before, after)).toEqual([]);
  });
});
