import { expect, it } from 'vitest';
import { makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';

const policy = (name: string) => `apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: ${name}, namespace: default}
spec: {podSelector: {}}
`;

it.each([
  ['took its entry out', '- ./egress.yaml # too strict\n', 'app', 'note'],
  ['took out another entry', '- old-egress.yaml\n', 'app', 'warning'],
  ['never listed it', '', '@new/app', 'warning'],
])('an unlisted file draws a level that shows whether a commit %s', async (_, entry, directory, level) => {
  const repository = makeRepository({
    'cluster/app.yaml': `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: app, namespace: flux-system}
spec: {interval: 1m, path: ./app, prune: true, sourceRef: {kind: GitRepository, name: flux-system}}
`,
    '@base/app/kustomization.yaml': `resources:\n- ingress.yaml\n${entry}`,
    '@new/app/kustomization.yaml': 'resources:\n- ingress.yaml\n',
    'app/ingress.yaml': policy('ingress'),
    [`${directory}/egress.yaml`]: policy('egress'),
  });
  const { findings } = JSON.parse((await synclint(repository, ['--format', 'json'])).stdout);
  expect(findings.map((finding) => `${finding.level} ${finding.rule}`)).toEqual([`${level} input/not-listed`]);
});
