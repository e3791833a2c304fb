import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { lint } from '../../src/index.ts';
import { makeDirectory } from '../support/repository.ts';
import { application, chart, job } from '../support/samples.ts';

const deployment = (replicas) =>
  `apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: web }\nspec:\n${replicas}  paused: false\n`;
const AUTOSCALER = `apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web }
spec:
  maxReplicas: 9
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
`;

const overlay = (name, resources, more = '') => ({
  [`argo/${name}.yaml`]: application({ name, path: name }).replace('namespace: default', `namespace: ${name}`),
  [`${name}/kustomization.yaml`]: `resources: [${resources}]\n${more}`,
  ...(resources.includes('hpa.yaml') && { [`${name}/hpa.yaml`]: AUTOSCALER }),
});
const base = (replicas) => ({
  'base/kustomization.yaml': 'resources: [web.yaml]\n',
  'base/web.yaml': deployment(replicas),
});

async function afterFixing(files, file) {
  const cwd = makeDirectory(files);
  await lint({ cwd, fix: 'unsafe' });
  return readFileSync(join(cwd, file), 'utf8');
}

it.each([
  ['fixes a base that is wrong for every overlay', '../base, hpa.yaml', ''],
  ['leaves a base that is right for one overlay', '../base', '  replicas: 2\n'],
])('%s', async (_, resources, left) => {
  const files = { ...base('  replicas: 2\n'), ...overlay('prod', '../base, hpa.yaml'), ...overlay('test', resources) };
  expect(await afterFixing(files, 'base/web.yaml')).toBe(deployment(left));
});

it("removes the whole of a kustomization's replicas entry, which would otherwise mean zero", async () => {
  const files = {
    ...base(''),
    ...overlay('prod', '../base, hpa.yaml', 'replicas:\n  - { name: web, count: 3 }\n'),
    ...overlay('test', '../base'),
  };
  expect(await afterFixing(files, 'prod/kustomization.yaml')).toBe('resources: [../base, hpa.yaml]\nreplicas: []\n');
});

describe('in a template', () => {
  it('adds annotations where the values may add more', async () => {
    const [condition, rest] = [
      '  {{- with .Values.annotations }}\n',
      '    {{- toYaml . | nindent 4 }}\n  {{- end }}\n',
    ];
    const hook = '    argocd.argoproj.io/hook: Sync\n    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation\n';
    const template = (metadata) => job({ spec: '', metadata });
    const files = {
      'a.yaml': application(),
      ...chart('app', { 'templates/job.yaml': template(`${condition}  annotations:\n${rest}`) }),
    };
    expect(await afterFixing(files, 'app/templates/job.yaml')).toBe(
      template(`  annotations:\n${hook}${condition}${rest}`),
    );
  });
});
