import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { lint } from '../../src/index.ts';
import { makeDirectory, makeRepository } from '../support/repository.ts';

const BUILDS = {
  helm: {
    'chart/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 0.1.0\n',
    'chart/templates/a.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n',
  },
  kustomize: { 'app/kustomization.yaml': 'crds: [crd.json]\n', 'app/crd.json': '{}' },
};

function install(name, script) {
  const bin = makeDirectory({ [name]: `#!/bin/sh\n[ "$1" = version ] && { echo v3.19.0; exit; }\n${script}\n` });
  chmodSync(join(bin, name), 0o755);
  vi.stubEnv('PATH', [bin, process.env.PATH].join(delimiter));
}

describe.each(Object.entries(BUILDS))('when %s', (name, files) => {
  const run = (cwd = makeRepository(files)) => lint({ cwd, renderer: 'helm' });
  const onlyGap = (cause) => ({ findings: [], internalErrors: [], gaps: [{ reason: expect.stringContaining(cause) }] });

  it('is killed, the repository is not blamed', async () => {
    install(name, 'kill -9 $$');
    expect(await run()).toMatchObject(onlyGap('ended early'));
  });

  it('meets a full disk, the repository is not blamed', async () => {
    install(name, 'echo "Error: write x: no space left on device" >&2; exit 1');
    expect(await run()).toMatchObject(onlyGap('no space left'));
  });

  it('has no temporary directory, the repository is not blamed', async () => {
    install(name, 'exit 1');
    const cwd = makeRepository(files);
    vi.stubEnv('TMPDIR', join(cwd, 'missing'));
    expect(await run(cwd)).toMatchObject(onlyGap('temporary directory'));
  });

  it('refuses the build, it is', async () => {
    install(name, 'echo "Error: it is wrong" >&2; exit 1');
    expect((await run()).findings).toMatchObject([{ rule: 'input/build-failed' }]);
  });
});
