import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';

const policy = (name: string) => `apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: ${name}, namespace: default}
spec: {podSelector: {}}
`;

it.each([
  ['took its entry out a month ago', '- ./egress.yaml # too strict\n', 'app', 30, 'note'],
  ['took its entry out yesterday', '- egress.yaml\n', 'app', 1, 'warning'],
  ['took out another entry', '- old-egress.yaml\n', 'app', 30, 'warning'],
  ['never listed it', '', '@new/app', 30, 'warning'],
])('an unlisted file draws a level that shows whether a commit %s', async (_, entry, directory, days, level) => {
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
  const git = (args: string[], env = {}) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
      cwd: repository,
      env: { ...process.env, ...env },
    });
  const later = Number(git(['log', '-1', '--format=%ct'])) + days * 24 * 3600;
  git(['commit', '--allow-empty', '--message', 'Later'], { GIT_COMMITTER_DATE: `${later} +0000` });
  const { findings } = JSON.parse((await synclint(repository, ['--format', 'json'])).stdout);
  expect(findings.map((finding) => `${finding.level} ${finding.rule}`)).toEqual([`${level} input/not-listed`]);
});
