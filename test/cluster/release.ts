import { execFile } from 'node:child_process';
import { inject } from 'vitest';
import { makeDirectory } from '../support/repository.ts';
import { PROGRAM_TIMEOUT, toolPath } from '../support/tools.ts';

/** Runs the real `helm` on the test's control plane, and on no other. It never rejects. */
export function helm(cwd: string, namespace: string, ...args: string[]): Promise<{ ok: boolean; output: string }> {
  const env = { KUBECONFIG: inject('cluster').kubeconfig, HOME: makeDirectory() };
  const options = { cwd, env, timeout: PROGRAM_TIMEOUT };
  return new Promise((resolve) => {
    execFile(toolPath('helm'), [...args, '--namespace', namespace], options, (error, stdout, stderr) =>
      resolve({ ok: !error, output: stdout + stderr }),
    );
  });
}
