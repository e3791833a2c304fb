import { describe, expect, it, vi } from 'vitest';
import { makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';
import { chart, fluxApp, job, kustomization } from '../support/samples.ts';

// The pages exist only in a build, and without them there would be no SARIF to search.
vi.mock('../../src/cli/built-in-pages.ts', () => ({ builtInPages: () => [] }));

const VALUE = 'hunter2x9';
const ENCODED = Buffer.from(VALUE).toString('base64');
const FORMATS = ['text', 'json', 'sarif', 'github', 'gitlab', 'junit', 'markdown'];

const secret = (body, name = 'vars') =>
  `apiVersion: v1\nkind: Secret\nmetadata:\n  name: ${name}\n  namespace: flux-system\n${body}`;
const substituting = () =>
  kustomization({ spec: `  postBuild:\n    substituteFrom:\n      - { kind: Secret, name: vars }\n` });
const generating = (entry, files = {}) =>
  fluxApp({ 'app/kustomization.yaml': `secretGenerator:\n  - name: db\n    ${entry}\n`, ...files });

async function expectHidden(files, rule, args = []) {
  const cwd = makeRepository(files);
  for (const format of FORMATS) {
    const { stdout, stderr } = await synclint(cwd, ['--verbose', '--format', format, ...args]);
    expect(stdout).not.toBe('');
    if (format === 'text') expect(stdout).toContain(rule);
    expect(stdout + stderr).not.toMatch(new RegExp(`${VALUE}|${ENCODED}`));
  }
}

it.each([
  ['an alias error', 'input/unreadable', fluxApp({ 'app/s.yaml': secret(`stringData:\n  a: *${VALUE}\n`) })],
  ['a tag error', 'input/unreadable', fluxApp({ 'app/s.yaml': secret(`stringData:\n  a: !${VALUE}!b c\n`) })],
  [
    'a line that does not parse',
    'input/unreadable',
    fluxApp({ 'app/s.yaml': secret(`stringData:\n  a: b: ${VALUE}\n`) }),
  ],
  [
    'a line with the wrong indent',
    'input/unreadable',
    fluxApp({ 'app/s.yaml': secret(`data:\n  a: b\n c: ${ENCODED}\n`) }),
  ],
  ['a repeated key', 'input/unreadable', fluxApp({ 'app/s.yaml': secret(`data:\n  a: b\n  a: ${ENCODED}\n`) })],
  [
    'a Secret on one line',
    'input/build-failed',
    fluxApp({ 'app/s.yaml': `{"apiVersion":"v1","kind":"Secret","metadata":{},"data":{"a":"${ENCODED}"}}` }),
  ],
  ['a literal that repeats a key', 'input/build-failed', generating(`literals: [a=b, a=${VALUE}]`)],
  ['a literal without a key', 'input/build-failed', generating(`literals: [${VALUE}]`)],
  [
    'repeated literals in a build that fails',
    'input/repeated-key',
    generating(`literals: [a=${VALUE}]\n    literals: [b=${VALUE}]\npatches: [{ patch: "" }]`),
  ],
  ['an env file', 'input/build-failed', generating('envs: [db.env]', { 'app/db.env': `a=b\na=${VALUE}\n` })],
  [
    'a patch to a Secret',
    'input/build-failed',
    fluxApp({
      'app/s.yaml': secret(''),
      'app/kustomization.yaml': `resources: [s.yaml]\npatches:\n  - target: { kind: Secret }\n    patch: '[{op: replace, path: /data/a, value: ${ENCODED}}]'\n`,
    }),
  ],
  [
    'text that Flux takes for a variable',
    'flux/substitute-syntax',
    {
      'clusters/app.yaml': substituting(),
      'clusters/vars.yaml': secret('stringData: { A: b }\n'),
      'app/s.yaml': secret(`stringData:\n  a: x\${${VALUE}!\n`, 'db'),
    },
  ],
  [
    'a variable in a name',
    'flux/job-ttl',
    {
      'clusters/app.yaml': substituting(),
      'clusters/vars.yaml': secret(`data: { A: ${ENCODED} }\n`),
      'app/job.yaml': job({ name: `migrate-$\{A}` }),
    },
  ],
  [
    "a variable that a chart's value puts in a name",
    'k8s/invalid',
    {
      'clusters/app.yaml': substituting(),
      'clusters/vars.yaml': secret(`stringData: { A: ${VALUE} }\n`),
      'app/release.yaml': `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: shop, namespace: flux-system }
spec:
  interval: 1h
  chart: { spec: { chart: shop, sourceRef: { kind: GitRepository, name: flux-system } } }
  values: { tag: "$\{A}" }
`,
      'shop/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'shop/templates/a.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: A_{{ .Values.tag }}\n',
    },
  ],
  [
    'a variable in a gap',
    'gap:',
    {
      'clusters/app.yaml': substituting(),
      'clusters/vars.yaml': secret(`stringData: { A: ${VALUE} }\n`),
      'app/child.yaml': kustomization({ name: 'child', path: `./$\{A}` }),
    },
  ],
])('shows no value in %s', (_, rule, files) => expectHidden(files, rule));

it("does not garble a rule's own words when a Secret holds one", async () => {
  const files = fluxApp({ 'app/job.yaml': job({ spec: '' }), 'app/s.yaml': secret('stringData: { A: enabled }\n') });
  expect((await synclint(makeRepository(files), ['--verbose'])).stdout).toContain('force: enabled');
});

describe("a chart's Secret", () => {
  const app = (values, value = '{{ .Values.a | quote }}') =>
    chart('app', {
      'values.yaml': values,
      'templates/s.yaml': secret(`stringData:\n  a: ${value}\n`),
      'templates/job.yaml': job(),
    });

  it.each([
    ['values that do not parse', 'input/unreadable', app(`a: b: ${VALUE}\n`)],
    ['output that does not parse', 'input/build-failed', app(`a: '*${VALUE}'\n`, '{{ .Values.a }}')],
    ['output of the wrong type', 'input/build-failed', app(`a: '{{${VALUE}}}'\n`, '{{ .Values.a }}')],
    ['a failed tpl', 'input/build-failed', app(`a: '{{${VALUE}'\n`, '{{ tpl .Values.a . }}')],
    ['a failed function', 'input/build-failed', app(`a: ${VALUE}\n`, '{{ range .Values.a }}{{ end }}')],
    ['a default in the template', 'input/build-failed', app('{}', `{{ nope | default "${VALUE}" }}`)],
    [
      'a value that breaks the schema',
      'input/build-failed',
      { ...app(`a: ${VALUE}\n`), 'app/values.schema.json': '{"properties":{"a":{"pattern":"^z"}}}' },
    ],
    [
      'a --set in a script',
      'helm/flag-invalid',
      { ...app('{}'), 'deploy.sh': `helm upgrade --install app ./app --set a=${VALUE} --timeout 300\n` },
    ],
    [
      'a --set for a chart that is out of view',
      'helm/flag-invalid',
      { 'deploy.sh': `helm upgrade --install db repo/db --set auth.password=${VALUE} --timeout 300\n` },
    ],
  ])('shows no value in %s', (_, rule, files) => expectHidden(files, rule));

  it("keeps a helper's name and the message of required in a quoted line", async () => {
    const action = (value) => `{{ include "app.nope" . | required "give a" | default "${value}" }}`;
    const { stdout } = await synclint(makeRepository(app('{}', action(VALUE))), ['--format', 'json']);
    expect(JSON.parse(stdout).findings[0].sourceLine).toBe(`  a: ${action('*'.repeat(VALUE.length))}`);
  });
});

it('leaves the word "password" in a message, though a chart has it as a default', async () => {
  const written = 'apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {key: password}\n';
  const cwd = makeRepository(
    chart('app', {
      'values.yaml': 'db: {passwords: a}',
      'ci/a-values.yaml': 'db: {password: b}',
      'templates/a.yaml': `${written}# {{ .Values.db.passwords }}\n`,
    }),
  );
  expect((await synclint(cwd, [])).stdout).toContain('db.password, but it does read db.passwords');
});
