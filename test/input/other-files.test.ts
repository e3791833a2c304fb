import { describe, expect, it } from 'vitest';
import { lint } from '../../src/index.ts';
import { makeDirectory, makeRepository } from '../support/repository.ts';
import { briefly, lintFiles } from '../support/run.ts';
import { fluxApp, job, kustomization } from '../support/samples.ts';

const OTHER_YAML = {
  '.github/workflows/ci.yaml': 'on: push\njobs:\n  a:\n    steps: [{ run: make }]\n',
  'ansible/site.yml': '- hosts: all\n  vars:\n    a: {{ b }}\n    c: !vault |\n      1234\n',
  'compose.yaml': 'services:\n  web:\n    image: nginx\n',
  'secrets.enc.yaml': 'password: ENC[AES256_GCM,data:abc]\nsops:\n  version: 3.9.0\n',
  'jinja/job.yaml': `{% if on %}\n${job({ name: '{{ name }}' })}{% endif %}\n`,
  'cloud/stack.yaml': 'Resources:\n  A: !Ref B\n  C: !GetAtt [D, Arn]\n',
  'tsconfig.json': '// comment\n{ "a": 1, }\n',
  'broken.yaml': 'a: [\n',
  'binary.yaml': Buffer.from([0, 255, 1, 254]),
};

it('passes over other YAML in silence, with units and without', async () => {
  expect(await lintFiles(OTHER_YAML)).toMatchObject({ findings: [], gaps: [], summary: { units: 0 } });
  expect(briefly(await lintFiles(fluxApp(OTHER_YAML)))).toEqual(['warning flux/job-ttl app/job.yaml:7']);
});

it("fails a unit's build on stray YAML under its path, and goes on with the others", async () => {
  const stray = {
    'clusters/prod/web.yaml': kustomization({ name: 'web', path: './web' }),
    'web/ci.yaml': 'on: push\n',
  };
  expect(briefly(await lintFiles(fluxApp(stray)))).toEqual([
    'warning flux/job-ttl app/job.yaml:7',
    'error input/build-failed web/ci.yaml:1',
  ]);
});

it('reports a broken file that a PATH names', async () => {
  expect(briefly(await lintFiles(OTHER_YAML, { paths: ['broken.yaml'] }))).toEqual([
    'error input/unreadable broken.yaml:1',
  ]);
});

describe.each([
  ['in Git', makeRepository],
  ['outside Git', makeDirectory],
])('.gitignore %s', (_, make) => {
  const files = { '.gitignore': 'out/\n', 'out/job.yaml': job(), 'a/.gitignore': '*.yaml\n!kept.yaml\n' };

  it('hides roots and open input', async () => {
    const cwd = make({ ...files, 'a/root.yaml': kustomization({ path: './a' }), 'a/kept.yaml': job() });
    expect((await lint({ cwd })).findings).toMatchObject([{ rule: 'k8s/job-ttl', location: { file: 'a/kept.yaml' } }]);
  });

  it('does not hide what a PATH names', async () => {
    expect((await lint({ cwd: make(files), paths: ['out'] })).findings).toHaveLength(1);
  });
});
