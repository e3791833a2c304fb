import { expect, it } from 'vitest';
import { describeMajors, runHelm } from './steps.ts';
import { configMap, metadata, render } from './support.ts';

const VALID = { 'Chart.yaml': metadata(), 'templates/a.yaml': configMap('a: b') };
const whole = (text) => ({ 'Chart.yaml': text });
const withKeys = (text) => whole(metadata('app', text));
const maintainer = (fields) => withKeys(`maintainers: [{name: a, ${fields}}]`);
const CRD = 'apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a.b.c}';
const LIST =
  'apiVersion: v1\nkind: List\nmetadata: {name: a}\nitems:\n- metadata: {annotations: {helm.sh/resource-policy: keep}}';

/** What differs from a valid chart, the fault if it has one, and the only Helm that sees it. */
const CASES = [
  [{}],
  [whole('name: app\nversion: 1.0.0'), 'apiVersion'],
  [whole('apiVersion: v1\nname: app\nversion: 1.0.0\ntype: application'), 'needsV2'],
  [whole('apiVersion: v1\nname: app\nversion: 1.0.0\ndependencies: []')],
  [whole('apiVersion: v2\nname: app\nversion: 1.1'), 'notString'],
  [whole('apiVersion: v2\nname: app\nversion: v1.0.0'), 'looseVersion', 4],
  [whole('apiVersion: v2\nname: app\nversion: 0.0.0-0'), 'looseVersion'],
  [whole('apiVersion: v2\nname: app\nversion: 0.0.0')],
  [withKeys('appVersion:'), 'notString'],
  [withKeys('appversion: 1')],
  [withKeys('engine: gotpl'), 'unknownKey', 4],
  [withKeys('sources: [example.com/a]'), 'address'],
  [withKeys('icon: logo.png'), 'address'],
  [withKeys('icon: "file://a/logo.png"\nsources: ["https://example.com/a b"]')],
  [withKeys('maintainers: [{email: a@example.com}]'), 'namelessMaintainer'],
  [maintainer('email: a@localhost'), 'address'],
  [maintainer('url: nobody'), 'address'],
  [maintainer('email: a+b@example.com, url: example.com/a')],
  [maintainer('github: a'), 'unknownKey', 4],
  [{ 'charts/db/Chart.yaml': metadata('db') }, 'unlistedSubchart'],
  [{ 'templates/a.yaml': undefined }, 'noTemplates', 4],
  [{ 'templates/a.yaml': undefined, 'templates/.gitkeep': '' }],
  [{ 'templates/_b.gotmpl': '' }, 'extension'],
  [{ 'templates/a.yaml': configMap('a: "{{ .Release.Time }}"') }, 'releaseTime', 3],
  [{ 'templates/a.yaml': `\n  # a\n${configMap('a: b')}` }, 'indent'],
  [{ 'templates/b.yml': ' # a' }, 'indent', 4],
  [{ 'templates/b.yaml': '  \n', 'templates/NOTES.txt': ' a' }],
  [{ 'templates/a.yaml': LIST }, 'policyInList'],
  [{ 'templates/a.yaml': 'apiVersion: v1\nkind: Endpoints\nmetadata: {name: a}' }, 'endpoints'],
  [{ 'crds/a.yaml': configMap('a: b') }, 'notCrd', 4],
  [{ 'crds/a.yaml': `---\n${CRD}\n---\n`, 'crds/README.md': 'a' }],
];

describeMajors('helm lint --strict', (helm) => {
  it.each(CASES)('agrees on %j', async (changes, fault, only = helm) => {
    const files = Object.fromEntries(Object.entries({ ...VALID, ...changes }).filter(([, text]) => text !== undefined));
    const expected = fault && only === helm ? [fault] : [];
    const { charts } = await render(files, { helm, kubeVersion: '1.34.0' });
    const { status, stdout } = runHelm(helm, ['lint', '--strict', '--kube-version=1.34.0'], files);
    expect([charts[0].faults.map(({ is }) => is), status], stdout).toEqual([expected, expected.length]);
  });
});
