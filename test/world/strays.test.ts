import { describe, expect, it } from 'vitest';
import { lintFiles } from '../support/run.ts';
import { application, chart, kustomization } from '../support/samples.ts';

const levelsOf = async (files, options) => (await lintFiles(files, options)).findings.map(({ level }) => level);

const invalid = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: Not_Valid, namespace: default}\n';
const app = { 'app/settings.yaml': invalid };
const sound = { 'web/settings.yaml': invalid.replace('Not_Valid', 'web') };
const entryPoint = { 'prod/flux-system/gotk-sync.yaml': kustomization({ name: 'flux-system', path: './prod' }) };

describe('a fault under a Flux root', () => {
  it('is an error where there is no entry point, or one leads to it', async () => {
    expect(await levelsOf({ ...app, 'staging/app.yaml': kustomization() })).toEqual(['error']);
    expect(await levelsOf({ ...app, ...entryPoint, 'prod/app.yaml': kustomization() })).toEqual(['error']);
  });

  it('is a warning in an environment that no entry point leads to', async () => {
    expect(await levelsOf({ ...app, ...entryPoint, 'staging/app.yaml': kustomization() })).toEqual(['warning']);
  });

  it('is a note if the root lies below an overlay in use that leaves it out', async () => {
    const overlay = { 'prod/kustomization.yaml': 'resources: [flux-system/gotk-sync.yaml]\n' };
    const { findings } = await lintFiles({ ...app, ...entryPoint, ...overlay, 'prod/a/b/app.yaml': kustomization() });
    expect(findings.find(({ rule }) => rule === 'k8s/invalid').level).toBe('note');
  });

  it('is not looked for in a repository of another name that has the same path', async () => {
    const source = (name, url) =>
      `apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: ${name}, namespace: flux-system}\nspec: {interval: 1m, url: '${url}', ref: {branch: main}}\n`;
    const from = (url) => ({
      ...app,
      ...entryPoint,
      'prod/flux-system/source.yaml': source('flux-system', 'https://github.com/acme/fleet'),
      'prod/other.yaml': source('other', url),
      'prod/app.yaml': kustomization().replace('    name: flux-system', '    name: other'),
    });
    expect(await levelsOf(from('https://github.com/acme/devices'))).toEqual([]);
    expect(await levelsOf(from('https://git.example.com/mirror/fleet.git'))).toEqual(['error']);
  });
});

describe('a fault in an example', () => {
  const live = { ...sound, 'argocd/web.yaml': application({ name: 'web', path: 'web' }) };

  it.each([
    ['demo', 'note'],
    ['wip', 'note'],
    ['platform/examples/shop', 'note'],
    ['clusters/demo', 'error'],
    ['apps/example', 'error'],
  ])('under %s is a %s', async (directory, level) => {
    expect(await levelsOf({ ...app, ...live, [`${directory}/app.yaml`]: application() })).toEqual([level]);
  });

  it('is an error if the repository has nothing else, or names its environments so, or a PATH points there', async () => {
    const demo = { 'demo/app/settings.yaml': invalid, 'demo/app.yaml': application({ path: 'demo/app' }) };
    expect(await levelsOf(demo)).toEqual(['error']);
    expect(await levelsOf({ ...demo, ...sound, 'prod/web.yaml': live['argocd/web.yaml'] })).toEqual(['error']);
    expect(await levelsOf({ ...demo, ...live }, { paths: ['demo'] })).toEqual(['error']);
  });

  it('is an error under the only entry point', async () => {
    const files = {
      ...app,
      ...live,
      'demo/flux-system/gotk-sync.yaml': kustomization({ name: 'flux-system', path: './demo' }),
      'demo/app.yaml': kustomization(),
    };
    expect(await levelsOf(files)).toEqual(['error']);
  });

  it('is a note in a chart whose name is a placeholder', async () => {
    const named = (name) => ({
      'starter/Chart.yaml': `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`,
      'starter/templates/settings.yaml': invalid,
    });
    expect(await levelsOf(named('starter'))).toEqual(['error']);
    expect(new Set(await levelsOf(named('CHART-TEMPLATE')))).toEqual(new Set(['note']));
  });
});

describe('a fault in what stands apart is a warning', () => {
  const faultyChart = chart('app', { 'templates/settings.yaml': invalid });

  it('for a lone Application, where a tree holds nearly all others', async () => {
    const withTree = (size) => ({
      ...app,
      'app.yaml': application(),
      'root.yaml': application({ name: 'root', path: 'tree' }),
      'empty/kustomization.yaml': 'resources: []\n',
      'tree/all.yaml': Array.from({ length: size }, (_, i) => application({ name: `a${i}`, path: 'empty' })).join(
        '---\n',
      ),
    });
    expect(await levelsOf(withTree(2))).toEqual(['error']);
    expect(await levelsOf(withTree(10))).toEqual(['warning']);

    const failingTree = {
      'app/kustomization.yaml': 'resources: [gone.yaml]\n',
      'app/child.yaml': application({ name: 'child', path: 'empty' }),
    };
    const { findings } = await lintFiles({ ...withTree(10), ...failingTree });
    expect(findings.find(({ rule }) => rule === 'input/build-failed').level).toBe('error');
  });

  it('for a chart that nothing deploys, where a controller deploys another', async () => {
    const deployed = {
      ...chart('web', { 'templates/settings.yaml': sound['web/settings.yaml'] }),
      'web.yaml': application({ name: 'web', path: 'web' }),
    };
    expect(await levelsOf(faultyChart)).toEqual(['error']);
    expect(await levelsOf({ ...faultyChart, ...deployed })).toEqual(['warning']);
  });

  it('for a helm command, where a controller deploys its chart', async () => {
    const files = {
      ...chart('app', { 'templates/settings.yaml': invalid.replace('Not_Valid', '{{ .Values.name }}') }),
      'app/values.yaml': 'name: settings\n',
      'deploy.sh': 'helm upgrade --install app ./app --set name=Not_Valid\n',
    };
    expect(await levelsOf(files)).toEqual(['error']);
    expect(await levelsOf({ ...files, 'app.yaml': application() })).toEqual(['warning']);
  });
});

describe('a fault in an Application beside a kustomization of ten others', () => {
  const names = Array.from({ length: 10 }, (_, index) => `web${index}`);
  const others = Object.fromEntries(
    names.flatMap((name) => [
      [`argocd/${name}.yaml`, application({ name, path: name })],
      [`${name}/settings.yaml`, invalid.replace('Not_Valid', name)],
    ]),
  );

  it.each([
    ['error', 'lists', [...names, 'app']],
    ['warning', 'leaves out', names],
  ])('is of level %s if that %s the Application', async (level, _, listed) => {
    const overlay = `resources: [${listed.map((name) => `${name}.yaml`).join(', ')}]\n`;
    const files = { ...app, ...others, 'argocd/app.yaml': application(), 'argocd/kustomization.yaml': overlay };
    const { findings } = await lintFiles(files);
    expect(findings.find(({ rule }) => rule === 'k8s/invalid').level).toBe(level);
  });
});
