import { expect, test } from 'vitest';
import { mayHoldMore } from '../../src/deployers/flux/config-data.ts';
import { isReplicated, mayBeFilledByOperator } from '../../src/tools/secret-operators.ts';
import { objectOf } from './argo/objects.ts';

const answersFor = (object) => ({
  replicated: isReplicated(object),
  mayBeFilled: mayBeFilledByOperator(object),
  unseenByFlux: mayHoldMore(object),
});

test.each([
  ['reflector.v1.k8s.emberstack.com/reflection-allowed', true, false, false],
  ['replicator.v1.mittwald.de/replicate-to', true, false, false],
  ['kubed.appscode.com/sync', true, false, false],
  ['reflector.v1.k8s.emberstack.com/reflects', true, true, true],
  ['replicator.v1.mittwald.de/replicate-from', true, true, true],
  ['fluxcd.controlplane.io/copyFrom', true, true, true],
  ['sealedsecrets.bitnami.com/patch', false, true, true],
  ['secret-generator.v1.mittwald.de/autogenerate', false, true, true],
  ['example.com/replicate', true, true, false],
  ['example.com/inject', false, true, false],
  ['example.com/owner', false, false, false],
])(
  '%s: replicated %s, may be filled %s, has keys that Flux may read %s',
  (key, replicated, mayBeFilled, unseenByFlux) => {
    const secret = objectOf('v1', 'Secret', '', { metadata: { name: 'login', annotations: { [key]: 'true' } } });
    expect(answersFor(secret)).toEqual({ replicated, mayBeFilled, unseenByFlux });
  },
);

test('reads the annotations that a Certificate hands on to its Secret', () => {
  const annotations = { 'reflector.v1.k8s.emberstack.com/reflection-auto-enabled': 'true' };
  const certificate = objectOf('cert-manager.io/v1', 'Certificate', 'tls', {
    spec: { secretTemplate: { annotations } },
  });
  expect([isReplicated(certificate), mayBeFilledByOperator(certificate)]).toEqual([true, false]);
});
