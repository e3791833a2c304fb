import { expect, test } from 'vitest';
import { expectFailure, expectSuccess, prove } from './trial.ts';

const serverSide = async (trial, file) => (await trial).kubectl('apply', '--server-side', `--filename=app/${file}`);

prove('k8s/unknown-field', (open) => {
  test('server-side apply refuses the fields', async () => {
    expectFailure(await serverSide(open('wrong'), 'web.yaml'), 'field not declared in schema');
    expectSuccess(await serverSide(open('right'), 'web.yaml'));
  });

  test('client-side apply drops them', async () => {
    const trial = await open('wrong');
    expectSuccess(await trial.kubectl('apply', '--validate=false', '--filename=app/web.yaml'));
    expect((await trial.get('Deployment', 'web')).spec).not.toHaveProperty('nodeSelector');
  });
});

prove('k8s/schema', (open) => {
  test('the server refuses the values', async () => {
    expectFailure(await serverSide(open('wrong'), 'web.yaml'), 'expected string');
    expectSuccess(await serverSide(open('right'), 'web.yaml'));
  });
});

prove('k8s/unknown-kind', (open) => {
  test('the server has no Configmap', async () => {
    expectFailure(await serverSide(open('wrong'), 'settings.yaml'), 'no matches for kind "Configmap"');
    expectSuccess(await serverSide(open('right'), 'settings.yaml'));
  });
});
