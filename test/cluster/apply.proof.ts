import { expect, test } from 'vitest';
import { until } from './api-server.ts';
import { blockerOf } from './kubelet.ts';
import { api, expectFailure, expectSuccess, prove } from './trial.ts';

const NEW_IMAGE = ['shop:1.4.0', 'shop:1.5.0'];

const inOwnNamespace = (trial) => {
  trial.edit('namespace: shop', `namespace: ${trial.namespace}`);
  return trial;
};

prove('k8s/job-ttl', (open) => {
  test.each([
    ['wrong', 'runs again'],
    ['right', 'stays done'],
  ])('applied again after it has ended, the Job of %s %s', async (fixture, outcome) => {
    const trial = await open(fixture);
    const apply = () => trial.kubectl('apply', '--filename=job.yaml');
    expectSuccess(await apply());
    await trial.finishJob('migrate');
    expectSuccess(await apply());
    expect((await trial.get('Job', 'migrate')).status.succeeded ? 'stays done' : 'runs again').toBe(outcome);
  });
});

prove('k8s/api-version', (open) => {
  test('the server has no Deployment in the core group', async () => {
    const apply = async (fixture) => (await open(fixture)).kubectl('apply', '--filename=web.yaml');
    expectFailure(await apply('wrong'), 'no matches for kind "Deployment" in version "v1"');
    expectSuccess(await apply('right'));
  });
});

prove('k8s/reference-missing', (open) => {
  test('the apply succeeds, and the pod names a ConfigMap that is not there', async () => {
    const blockerIn = async (fixture) => {
      const trial = inOwnNamespace(await open(fixture));
      expectSuccess(await trial.kubectl('apply', '--kustomize=app'));
      return blockerOf(api, await trial.pod('web'));
    };
    expect(await blockerIn('wrong')).toBe('ConfigMap settings');
    expect(await blockerIn('right')).toBeUndefined();
  });
});

prove('k8s/rollout-deadlock', (open) => {
  test.each([
    ['wrong', 1],
    ['right', 0],
  ])('when the new pod of %s appears, %i old pods are meant to keep the volume', async (fixture, count) => {
    const trial = await open(fixture);
    const status = async () => (await trial.get('Deployment', 'web')).status;
    expectSuccess(await trial.kubectl('apply', '--filename=web.yaml'));
    await api.setPhase(await trial.pod('web'), 'Running');
    await until('the first rollout', async () => (await status()).availableReplicas);
    trial.edit(...NEW_IMAGE);
    expectSuccess(await trial.kubectl('apply', '--filename=web.yaml'));
    const isNew = ({ containers }) => containers[0].image.endsWith(NEW_IMAGE[1]);
    await until('the new pod', async () => (await api.pods(trial.namespace)).some(({ spec }) => isNew(spec)));
    const { body } = await api.send('GET', `/apis/apps/v1/namespaces/${trial.namespace}/replicasets`);
    expect(body.items.find(({ spec }) => !isNew(spec.template.spec)).spec.replicas).toBe(count);
  });
});

/** The server refuses the Job's new image, and takes it after the deletion that the deployer does for `right`. */
function proveReplacement(open, file, ...flags) {
  test('a new image is refused unless the Job is deleted first', async () => {
    const applyNewImage = async (fixture, deletesFirst) => {
      const trial = inOwnNamespace(await open(fixture));
      const apply = () => trial.kubectl('apply', ...flags, `--filename=${file}`);
      expectSuccess(await apply());
      trial.edit(...NEW_IMAGE);
      if (deletesFirst) expectSuccess(await trial.kubectl('delete', `--filename=${file}`));
      return apply();
    };
    expectFailure(await applyNewImage('wrong', false), 'field is immutable');
    expectSuccess(await applyNewImage('right', true));
  });
}

prove('flux/job-without-force', (open) => proveReplacement(open, 'app/job.yaml', '--server-side', '--force-conflicts'));

prove('argo/job-immutable', (open) => {
  proveReplacement(open, 'shop/job.yaml');

  test('a replace is refused even for an unchanged Job, unless it is forced', async () => {
    const trial = await open('replace');
    expectSuccess(await trial.kubectl('create', '--filename=shop/job.yaml'));
    expectFailure(await trial.kubectl('replace', '--filename=shop/job.yaml'), 'field is immutable');
    expectSuccess(await trial.kubectl('replace', '--force', '--filename=shop/job.yaml'));
  });
});

prove('argo/apply-too-large', (open) => {
  test('a client-side apply is refused above the limit, and a server-side one is not', async () => {
    expectFailure(await (await open('wrong')).template('apply'), /metadata\.annotations: Too long.*262144/);
    expectSuccess(await (await open('fits')).template('apply'));
    expectSuccess(await (await open('right')).template('apply', '--server-side'));
  });
});
