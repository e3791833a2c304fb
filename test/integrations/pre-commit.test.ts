import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, it } from 'vitest';
import { CLI } from '../support/built.ts';
import { freshClone, INSTALL_TIMEOUT, shell } from '../support/project.ts';
import { git, makeDirectory, makeRepository, writeFiles } from '../support/repository.ts';
import { synclint } from '../support/run.ts';
import { fluxApp, job, kustomization } from '../support/samples.ts';
import { describeWith, toolPath } from '../support/tools.ts';

const CONFIG = '.pre-commit-config.yaml';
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
    it('installs the hook that init writes, and stops a real commit', { timeout: INSTALL_TIMEOUT }, async () => {
      const cwd = makeDirectory({
        'clusters/app.yaml': kustomization(),
        'app/claim.yaml': claim('slow'),
      });
      const env = { PRE_COMMIT_HOME: makeDirectory() };
      git(cwd, 'init', '-q', '-b', 'main');
      await synclint(cwd, ['init', '--from', 'tools/synclint@main']);
      const config = readFileSync(join(cwd, CONFIG), 'utf8').replace(/https:\S+/, `file://${freshClone()}`);
      writeFiles(cwd, { [CONFIG]: config });
      const hookTypes = '-t pre-commit -t commit-msg -t post-commit';
      expect(shell(cwd, `"${toolPath(tool)}" install ${hookTypes}`, env)).toMatchObject({ status: 0 });
      const commit = (files) => {
        writeFiles(cwd, files);
        return shell(cwd, COMMIT, env);
      };
      const expectStopped = (files, rule) => {
        expect(commit(files)).toMatchObject({ status: 1, output: expect.stringContaining(`[${rule}]`) });
        git(cwd, 'reset', '-q', '--hard');
      };

      const first = commit({ 'app/kustomization.yaml': 'resources: [claim.yaml]\n' });
      expect([first.status, first.output.match(/Passed/g)]).toEqual([0, ['Passed']]);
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

describeWith('pre-commit', 'the hook that runs the installed command', () => {
  it('lets old findings through without a baseline, and stops a new one', async () => {
    const cwd = makeRepository(fluxApp({ '.synclint.yaml': 'baseline: false\n' }));
    await synclint(cwd, ['init']);
    const bin = makeDirectory();
    symlinkSync(CLI, join(bin, 'synclint'));
    const env = { PRE_COMMIT_HOME: makeDirectory(), PATH: [bin, process.env.PATH].join(delimiter) };
    expect(shell(cwd, `"${toolPath('pre-commit')}" install && ${COMMIT}`, env)).toMatchObject({
      status: 0,
      output: expect.stringContaining('Passed'),
    });
    writeFiles(cwd, { 'app/claim.yaml': claim('slow').replace('accessModes', 'acessModes') });
    const { status, output } = shell(cwd, COMMIT, env);
    expect([status, output]).toEqual([1, expect.stringContaining('acessModes')]);
    expect(output).not.toContain('flux/job-ttl');
  });
});
