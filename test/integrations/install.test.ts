import { existsSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../support/fixture.ts';
import { freshClone, INSTALL_TIMEOUT, projectFile, shell, snippets, snippetWith } from '../support/project.ts';
import { makeDirectory, makeRepository, writeFiles } from '../support/repository.ts';
import { application, chart, fluxApp, job, kustomization } from '../support/samples.ts';
import { toolPath } from '../support/tools.ts';

const options = { timeout: INSTALL_TIMEOUT };

function withPrograms(...names) {
  const directory = makeDirectory();
  for (const name of names) symlinkSync(toolPath(name), join(directory, name));
  return directory;
}

/** `path` holds nothing but Node, Git and the command. */
function expectChartAndDiff(path) {
  const settings = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Values.name }}\n';
  const cwd = makeRepository({
    'app.yaml': application(),
    ...chart('app', { 'values.yaml': 'name: settings\n', 'templates/settings.yaml': settings }),
  });
  writeFiles(cwd, { 'app/values.yaml': 'name: Settings\n' });
  const env = { PATH: [path, withPrograms('node', 'git', 'sh', 'bash')].join(delimiter) };
  const linted = shell(cwd, 'synclint', env);
  expect(linted.stdout, linted.output).toMatch(/^error\[k8s\/invalid\].*app\/values\.yaml:1/s);
  const diffed = shell(cwd, 'synclint diff --base HEAD', env);
  expect(diffed.stdout, diffed.output).toContain('+ ConfigMap default/Settings');
}

it("follows the README from a new clone to a user's own findings", options, () => {
  const clone = freshClone();
  const [demo, tests, install] = snippets('README.md', 'sh');
  const onlyNode = { PATH: withPrograms('node', 'npm', 'sh', 'bash') };
  const { status, stdout, output } = shell(clone, demo, onlyNode);
  expect(status, output).toBe(1);
  expect(stdout).toContain(snippets('README.md', 'text')[0]);
  const headlines = [
    'flux/job-without-force',
    'flux/job-ttl',
    'helm/job-name-unstable',
    'flux/health-check-api-version',
  ];
  expect(stdout.match(/(?<=^\w+\[)[^\]]+/gm)).toEqual(headlines);
  // This suite is one of those commands, and cannot run itself.
  for (const command of tests.trim().split(/ && |\n/)) expect(projectFile('.ci/run')).toContain(`\n${command}\n`);

  const prefix = makeDirectory();
  expect(shell(clone, install, { npm_config_prefix: prefix })).toMatchObject({ status: 0 });
  expectChartAndDiff(join(prefix, 'bin'));
  const installed = { PATH: [join(prefix, 'bin'), process.env.PATH].join(delimiter) };
  const crd = projectFile('test/cluster/backup-crd.yaml');
  const cwd = makeRepository(fluxApp({ 'apps/web/.keep': '', 'crds/backup.yaml': crd }));
  shell(cwd, 'git update-ref refs/remotes/origin/main HEAD');
  expect(shell(cwd, 'synclint', installed)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('warning[flux/job-ttl]'),
  });
  // A watch never ends, and has tests of its own.
  for (const command of projectFile('README.md').match(/(?<=^\|.*`)synclint(?! --watch)[^`]*/gm)) {
    const result = shell(cwd, command, installed);
    expect(result.status, `${command}: ${result.output}`).toBeLessThan(2);
  }
});

it('installs from a Git URL, as a command and as a typed library', options, () => {
  const cwd = makeRepository({
    'package.json': '{"private": true, "type": "module"}\n',
    '.gitignore': 'node_modules\n',
    'clusters/app.yaml': kustomization({ path: './apps' }),
    'apps/job.yaml': job(),
    'infra/main.tf': 'resource "helm_release" "shop" {\n  chart = "oci://registry.example.com/shop"\n}\n',
  });
  expect(shell(cwd, `npm install git+file://${freshClone()}`, { npm_config_allow_git: 'root' })).toMatchObject({
    status: 0,
  });
  expect(shell(cwd, 'node_modules/.bin/synclint')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('flux/job-ttl'),
  });
  expectChartAndDiff(join(cwd, 'node_modules/.bin'));
  expect(shell(cwd, 'node_modules/.bin/synclint graph').stdout).toContain('helm_release.shop');
  expect(existsSync(join(cwd, 'node_modules/synclint/schemas/config.json'))).toBe(true);

  const example = snippetWith('docs/integrations.md', 'js', 'lint(');
  writeFiles(cwd, { 'use.js': example, 'right.ts': example, 'wrong.ts': example.replace("'error'", "'loud'") });
  expect(shell(cwd, 'node use.js').stdout).toBe('error flux/job-ttl apps/job.yaml:7\n');
  const typecheck = (file) => shell(cwd, `"${ROOT}/node_modules/.bin/tsc" --noEmit --strict --module nodenext ${file}`);
  expect(typecheck('right.ts')).toMatchObject({ status: 0 });
  expect(typecheck('wrong.ts').stdout).toContain('loud');

  const inspection = snippetWith('docs/integrations.md', 'js', 'render(');
  writeFiles(cwd, { 'use.js': inspection, 'right.ts': inspection, 'wrong.ts': inspection.replace('unit:', 'base:') });
  expect(shell(cwd, 'node use.js').stdout).toBe(
    'Kustomization flux-system/app: Job\nclusters: Kustomization flux-system/app\n',
  );
  expect(typecheck('right.ts')).toMatchObject({ status: 0 });
  expect(typecheck('wrong.ts').stdout).toContain('base');
});
