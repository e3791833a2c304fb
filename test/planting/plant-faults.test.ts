import { describe, expect, it } from 'vitest';
import { git, makeRepository } from '../support/repository.ts';
import { plantFaults } from './plant-faults.ts';

const kustomization = (name, source) => `---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: ${name}, namespace: flux-system }
spec: { interval: 10m, path: ./${name}, wait: true, sourceRef: { kind: GitRepository, name: ${source} } }
`;

const FLEET = {
  'clusters/prod.yaml': kustomization('web', 'flux-system') + kustomization('foreign', 'other'),
  'web/kustomization.yaml': 'resources: [settings.yaml]\n',
  'web/settings.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: web, namespace: default }\n',
};

const outcomes = ({ trials }) => trials.map(({ fault, found }) => [fault, found]);

it('plants each fault in a copy, and counts gaps apart', async () => {
  const directory = makeRepository(FLEET);
  const result = await plantFaults(directory, 2, '1');
  expect(result).toMatchObject({ units: 2, gaps: 1 });
  expect(outcomes(result)).toEqual([
    ['health check', true],
    ['immutable Job', true],
    ['TTL', true],
  ]);
  expect(git(directory, 'status', '--porcelain')).toBe('');
});

it('counts a fault that is not reported as missed', async () => {
  const directory = makeRepository({ ...FLEET, '.synclint.yaml': 'rules: { flux/job-ttl: "off" }\n' });
  expect(outcomes(await plantFaults(directory, 1, '1'))).toContainEqual(['TTL', false]);
});

describe('in a chart', () => {
  it('plants a Job named after the clock too', async () => {
    const directory = makeRepository({
      'Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
      'templates/settings.yaml': FLEET['web/settings.yaml'],
    });
    expect(outcomes(await plantFaults(directory, 1, '1'))).toEqual([
      ['immutable Job', true],
      ['Job named after the clock', true],
      ['TTL', true],
    ]);
  });
});
