import { describe, expect, it } from 'vitest';
import { lint } from '../../src/index.ts';
import { chartFile, cluster, deployment, diffOf, object, repositoryOf, yaml } from './support.ts';

const claim = object('v1', 'PersistentVolumeClaim', 'data', {
  spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
});
const CHART = { 'chart/Chart.yaml': chartFile('1.0.0'), 'chart/templates/all.yaml': yaml(deployment(), claim) };

const outcomes = ({ units }) =>
  units.flatMap(({ consequences }) => consequences.map(({ kind, losesData }) => kind + (losesData ? '!' : '')));

async function outcomesOf(file, before, after, common = {}) {
  const diff = await diffOf({ ...CHART, ...common }, { [file]: before }, { [file]: after });
  expect(diff.hasChanges).toBe(outcomes(diff).length > 0);
  return outcomes(diff);
}

describe('a helm_release', () => {
  const resource = ({ label = 'a', name = '"a"', namespace = '"shop"', chart = './chart', more = '' } = {}) =>
    `resource "helm_release" "${label}" {\n name = ${name}\n namespace = ${namespace}\n chart = "${chart}"\n ${more}\n}\n`;
  const moved = (from, to) => `moved {\n from = ${from}\n to = ${to}\n}\n`;
  const renamed = resource({ label: 'b' });
  const keyed = resource({ more: 'for_each = toset(["eu"])' });

  it.each([
    ['another name', resource({ name: '"b"' })],
    ['another namespace', resource({ namespace: '"other"' })],
    ['another address', renamed],
    ['a key', keyed],
    ['the moved block of another', renamed + moved('helm_release.ab', 'helm_release.b')],
  ])('is installed anew with %s', async (_, after) => {
    expect(await outcomesOf('main.tf', resource(), after)).toEqual(['recreated!']);
  });

  it.each([
    ['a moved block', renamed + moved('helm_release.a', 'helm_release.b')],
    [
      'a chain of them',
      renamed + moved('helm_release.x', 'helm_release.b') + moved('helm_release.a', 'helm_release.x'),
    ],
    ['one to its key', keyed + moved('helm_release.a', 'helm_release.a["eu"]')],
    ['a count', resource({ more: 'count = 1' })],
    ['keys that are not known', resource({ more: 'for_each = data.x.y.keys' })],
    ['a removed block', `${renamed}removed {\n from = helm_release.a\n lifecycle {\n destroy = false\n }\n}\n`],
  ])('stays with %s', async (_, after) => {
    expect(await outcomesOf('main.tf', resource(), after)).toEqual([]);
  });

  it('is not said to go if its new name is not known', async () => {
    const diff = await diffOf(CHART, { 'main.tf': resource() }, { 'main.tf': resource({ name: 'data.x.y.name' }) });
    expect(outcomes(diff)).toEqual([]);
  });

  it('moves with its module', async () => {
    const common = { 'app/main.tf': resource({ chart: '${path.module}/../chart' }) };
    const call = (name) => `module "${name}" {\n source = "./app"\n}\n`;
    expect(await outcomesOf('main.tf', call('a'), call('b'), common)).toEqual(['recreated!']);
    expect(await outcomesOf('main.tf', call('a'), call('b') + moved('module.a', 'module.b'), common)).toEqual([]);
  });

  it('stays when its file moves', async () => {
    const diff = await diffOf(
      CHART,
      { 'a/main.tf': resource({ chart: '../chart' }) },
      { 'b/x.tf': resource({ chart: '../chart' }) },
    );
    expect(diff.hasChanges).toBe(false);
  });
});

describe('a helmfile release', () => {
  const helmfile = (entry, top = {}) =>
    yaml({ ...top, releases: [{ name: 'a', namespace: 'shop', chart: './chart', ...entry }] });

  it.each([
    ['its own', (kubeContext) => helmfile({ kubeContext })],
    ['the default', (kubeContext) => helmfile({}, { helmDefaults: { kubeContext } })],
    [
      "its environment's",
      (kubeContext) => `${yaml({ environments: { default: { kubeContext } } })}---\n${helmfile({})}`,
    ],
  ])('is left behind when %s kubeContext changes', async (_, under) => {
    expect(await outcomesOf('helmfile.yaml', under('staging'), under('prod'))).toEqual(['left-behind']);
  });

  it('meets its old objects from another namespace', async () => {
    expect(await outcomesOf('helmfile.yaml', helmfile({}), helmfile({ namespace: 'b' }))).toEqual([
      'left-behind',
      'refused',
    ]);
  });

  it('is uninstalled by installed: false, which is the cause', async () => {
    const diff = await diffOf(
      CHART,
      { 'helmfile.yaml': helmfile({}) },
      { 'helmfile.yaml': helmfile({ installed: false }) },
    );
    expect(diff.units[0].consequences[0].text).toBe('Helm uninstalls the release.');
    expect(diff.objects[0].causes.map(({ text }) => text)).toEqual(['installed: false']);
  });
});

it('a templated helmfile is sure of installed: false too', async () => {
  const text = 'releases:\n{{ if true }}\n- name: a\n  chart: ./chart\n{{ end }}\n';
  const [before, after] = [text, text.replace('  chart', '  installed: false\n  chart')];
  const diff = await diffOf(CHART, { 'helmfile.yaml.gotmpl': before }, { 'helmfile.yaml.gotmpl': after });
  expect(diff.units[0].consequences[0].text).toBe('Helm uninstalls the release.');
  expect(diff.objects[0].causes.map(({ line }) => line)).toEqual([4]);
});

it.each([
  ['a --kube-context staging', ['k8s/immutable-change']],
  ['a --kube-context prod', []],
])('a lint takes a new selector for an update only in the same cluster: %s', async (words, rules) => {
  const filesOf = (release, app) => ({
    'deploy.sh': `#!/bin/sh\nhelm upgrade --install ${release} ./chart\n`,
    'chart/templates/web.yaml': yaml(deployment()).replaceAll('app: web', `app: ${app}`),
  });
  const common = { 'chart/Chart.yaml': chartFile('1.0.0') };
  const cwd = repositoryOf(common, filesOf('a --kube-context staging', 'old'), filesOf(words, 'new'));
  const { findings } = await lint({ cwd, base: 'HEAD~1', newOnly: true });
  expect(findings.map(({ rule }) => rule)).toEqual(rules);
});

describe('a helm command', () => {
  const script = (...flags) =>
    `#!/bin/sh\n${flags.map((flag) => `helm upgrade --install a ./chart -n shop ${flag}\n`).join('')}`;
  const [staging, prod] = ['--kube-context staging', '--kube-context prod'];

  it.each([
    [staging, prod, 'What it deployed before stays'],
    ['', prod, 'If its kube context now leads to another cluster'],
  ])('leaves its release behind from "%s" to "%s"', async (before, after, text) => {
    const { units } = await diffOf(CHART, { 'deploy.sh': script(before) }, { 'deploy.sh': script(after) });
    expect(units[0].consequences).toEqual([{ kind: 'left-behind', text: expect.stringContaining(text) }]);
  });

  it('may change places with that of another cluster', async () => {
    expect(await outcomesOf('deploy.sh', script(staging, prod), script(prod, staging))).toEqual([]);
  });

  it('runs no hook when its file moves', async () => {
    const hook = object('batch/v1', 'Job', 'migrate', { metadata: { annotations: { 'helm.sh/hook': 'pre-upgrade' } } });
    const common = { ...CHART, 'chart/templates/hook.yaml': yaml(hook) };
    expect((await diffOf(common, { 'a.sh': script(prod) }, { 'b.sh': script(prod) })).hasChanges).toBe(false);
  });
});

it('a Kustomization that gains a kubeConfig leaves its objects behind', async () => {
  const remote = cluster('prod', { kubeConfig: { secretRef: { name: 'other' } } });
  expect(outcomes(await diffOf({ 'apps/all.yaml': yaml(claim) }, cluster('prod'), remote))).toEqual(['left-behind']);
});
