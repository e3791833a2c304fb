import { expect, it } from 'vitest';
import { freshClone, INSTALL_TIMEOUT, shell, snippetWith } from '../support/project.ts';
import { git, makeDirectory, writeFiles } from '../support/repository.ts';
import { job, kustomization } from '../support/samples.ts';
import { describeWith, toolPath } from '../support/tools.ts';

const COMMIT = 'git add -A && git -c user.name=test -c user.email=test@example.com commit -m test';
const claim = (storageClass) => `apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: default}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  storageClassName: ${storageClass}
`;

// The two releases install a hook in different ways.
for (const tool of ['pre-commit', 'pre-commit-4.3']) {
  describeWith(tool, tool, () => {
    it("installs the hook from the README's snippet, and stops a real commit", { timeout: INSTALL_TIMEOUT }, () => {
      const config = snippetWith('README.md', 'yaml', 'repos:').replace(/https:\S+/, `file://${freshClone()}`);
      const cwd = makeDirectory({
        '.pre-commit-config.yaml': config,
        'clusters/app.yaml': kustomization(),
        'app/claim.yaml': claim('slow'),
      });
      const env = { PRE_COMMIT_HOME: makeDirectory() };
      git(cwd, 'init', '-q', '-b', 'main');
      expect(shell(cwd, `"${toolPath(tool)}" install`, env)).toMatchObject({ status: 0 });
      const commit = (files) => {
        writeFiles(cwd, files);
        return shell(cwd, COMMIT, env);
      };
      const expectStopped = (files, rule) => {
        expect(commit(files)).toMatchObject({ status: 1, output: expect.stringContaining(`[${rule}]`) });
        git(cwd, 'reset', '-q', '--hard');
      };

      expect(commit({ 'app/kustomization.yaml': 'resources: [claim.yaml]\n' })).toMatchObject({
        status: 0,
        output: expect.stringContaining('Passed'),
      });
      expectStopped(
        { 'app/job.yaml': job(), 'app/kustomization.yaml': 'resources: [claim.yaml, job.yaml]\n' },
        'flux/job-ttl',
      );
      expectStopped({ 'app/claim.yaml': claim('fast') }, 'k8s/immutable-change');
      git(cwd, 'rm', '-q', 'app/claim.yaml');
      expectStopped({}, 'input/build-failed');
      expect(git(cwd, 'rev-list', '--count', 'HEAD')).toBe('1\n');
    });
  });
}
