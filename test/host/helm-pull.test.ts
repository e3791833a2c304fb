import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { pullChart } from '../../src/host/helm-pull.ts';
import { Scratch } from '../../src/host/scratch.ts';
import { makeDirectory } from '../support/repository.ts';

/** What `pullChart` gives when `helm` is this shell script. */
function pullWith(script) {
  const directory = makeDirectory({ helm: `#!/bin/sh\n${script}\n` });
  chmodSync(join(directory, 'helm'), 0o755);
  vi.stubEnv('PATH', directory);
  const scratch = new Scratch();
  onTestFinished(() => scratch.remove());
  return pullChart(scratch, []);
}

it('passes on the proxy, but no plugins, cluster or tokens', async () => {
  vi.stubEnv('HTTPS_PROXY', 'kept');
  for (const name of ['HELM_PLUGINS', 'KUBECONFIG', 'GITHUB_TOKEN']) vi.stubEnv(name, 'leaked');
  const seen = String(await pullWith('echo "$HTTPS_PROXY $HELM_PLUGINS $KUBECONFIG $GITHUB_TOKEN" > chart.tgz'));
  expect(seen).toMatch(/^kept /);
  expect(seen).not.toContain('leaked');
});

it.each([
  ['exit 0', 'helm saved nothing'],
  ['exit 2', 'helm ended early'],
  ['printf "WARNING: old\\nError: no route\\n" >&2; exit 1', 'no route'],
])('says why `%s` gave no chart', async (script, cause) => {
  expect(await pullWith(script)).toBe(cause);
});
