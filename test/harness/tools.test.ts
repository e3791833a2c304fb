import { execFileSync } from 'node:child_process';
import { expect, it, vi } from 'vitest';
import { environments, holds } from '../../scripts/lib/tools.mjs';
import { makeDirectory } from '../support/repository.ts';
import { describeWith, PROGRAM_TIMEOUT, toolPath } from '../support/tools.ts';

it.each([
  [{ etcd: '3.4.16' }, true],
  [{ etcd: '3.4.1' }, false],
  [{ etcd: '3.4.16', kustomize: '5.8.1' }, false],
])('an environment with etcd 3.4.16 holds %j: %s', (packages, answer) => {
  expect(holds(makeDirectory({ 'conda-meta/etcd-3.4.16-ha8f183a_0.json': '{}' }), packages)).toBe(answer);
});

it('takes no pinned tool from PATH', () => {
  const directory = makeDirectory({ helm: '', openssl: '' });
  vi.stubEnv('PATH', directory);
  expect(['helm', 'openssl'].map((tool) => toolPath(tool)?.startsWith(directory) ?? false)).toEqual([false, true]);
});

describeWith(['helm', 'kustomize', 'kubectl'], 'the program that synclint finds on PATH', () => {
  it.each([
    ['helm', ['version'], environments.main.packages['kubernetes-helm']],
    ['kustomize', ['version'], environments.main.packages.kustomize],
    ['kubectl', ['version', '--client'], environments.kubectl.packages['kubernetes-client']],
  ])('is the pinned %s', (program, args, version) => {
    expect(execFileSync(program, args, { encoding: 'utf8', timeout: PROGRAM_TIMEOUT })).toContain(version);
  });
});
