import { expect, test } from 'vitest';
import {
  chartFile,
  cluster,
  configMap,
  deployment,
  diffOf,
  kustomization,
  object,
  printed,
  release,
  repositoryOf,
  yaml,
} from './support.ts';

const base64 = (text) => Buffer.from(text).toString('base64');
const secret = (rest) => object('v1', 'Secret', 'db', rest);
const CHART = {
  'chart/Chart.yaml': chartFile('1.0.0'),
  'chart/templates/secret.yaml':
    'apiVersion: v1\nkind: Secret\nmetadata: { name: db }\ndata:\n  pin: {{ printf "db://%v@host" .Values.code | b64enc }}\n',
};
const PLAIN = { 'apps/secret.yaml': yaml(secret({ stringData: { pin: 'none' } })) };

/** The ways to give the key `pin` a value. */
const WRITERS = {
  stringData: (pin) => ({ 'apps/secret.yaml': yaml(secret({ stringData: { pin } })) }),
  data: (pin) => ({ 'apps/secret.yaml': yaml(secret({ data: { pin: base64(pin) } })) }),
  'a block of text': (pin) => ({ 'apps/secret.yaml': yaml(secret({ stringData: { pin: `first\n${pin}\nlast\n` } })) }),
  'an export': (pin) => {
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify({ data: { pin } }) };
    return { 'apps/secret.yaml': yaml(secret({ metadata: { annotations }, stringData: { pin } })) };
  },
  'a literal': (pin) => ({
    'apps/kustomization.yaml': yaml({ namespace: 'shop', secretGenerator: [{ name: 'db', literals: [`pin=${pin}`] }] }),
  }),
  'an env file': (pin) => ({
    'apps/kustomization.yaml': yaml({ namespace: 'shop', secretGenerator: [{ name: 'db', envs: ['db.env'] }] }),
    'apps/db.env': `pin=${pin}\n`,
  }),
  'a value of a chart': (pin) => ({ ...CHART, 'apps/release.yaml': yaml(release({ values: { code: pin } })) }),
  'a block of values': (pin) => ({
    ...CHART,
    'apps/release.yaml': yaml(
      release({ valuesFrom: [{ kind: 'ConfigMap', name: 'values' }] }),
      configMap('values', { 'values.yaml': `size: 1\ncode: ${pin}\n` }),
    ),
  }),
  'a value that JSON escapes': (pin) => ({
    ...CHART,
    'chart/templates/secret.yaml':
      'apiVersion: v1\nkind: Secret\nmetadata: { name: db }\nstringData:\n  pin: {{ toJson .Values | quote }}\n',
    'apps/release.yaml': yaml(release({ values: { code: `<${pin}>` } })),
  }),
  'a variable': (pin) => ({
    'apps/secret.yaml': yaml(secret({ stringData: { pin: `db://$\{CODE}@host` } })),
    'clusters/prod/apps.yaml': yaml(kustomization('apps', './apps', { postBuild: { substitute: { CODE: pin } } })),
  }),
  'a patch': (pin) => ({
    ...PLAIN,
    'clusters/prod/apps.yaml': yaml(
      kustomization('apps', './apps', {
        patches: [{ target: { kind: 'Secret' }, patch: yaml([{ op: 'add', path: '/stringData/pin', value: pin }]) }],
      }),
    ),
  }),
  'a Secret inside another object': (pin) => ({
    'apps/w.yaml': yaml(
      object('example.com/v1', 'Widget', 'w', { spec: { extra: [secret({ stringData: { pin } })] } }),
    ),
  }),
};

async function allOutput(cwd) {
  const runs = ['text', 'markdown', 'json'].map((format) => printed(cwd, '--verbose', '--format', format));
  const results = await Promise.all(runs);
  expect(results.map(({ stderr }) => stderr)).toEqual(['', '', '']);
  return results.map(({ stdout }) => stdout);
}

function expectHidden(outputs, key, ...values) {
  for (const output of outputs) {
    expect(output).toContain(key);
    for (const value of values.flatMap((each) => [each, base64(each), base64(`db://${each}@host`)]))
      expect(output).not.toContain(value);
  }
}

test.each(Object.keys(WRITERS))('%s shows its key and never a value, when it changes, comes or goes', async (name) => {
  const { 'clusters/prod/apps.yaml': apps, ...common } = cluster('prod');
  const side = (files) => ({ 'clusters/prod/apps.yaml': apps, ...files });
  const [none, old, now] = [{}, WRITERS[name]('zq7w'), WRITERS[name]('zq8x')].map(side);
  for (const [before, after] of [
    [old, now],
    [none, now],
    [old, none],
  ]) {
    const cwd = repositoryOf({ ...common, 'apps/web.yaml': yaml(deployment()) }, before, after);
    expectHidden(await allOutput(cwd), 'pin', 'zq7w', 'zq8x');
  }
});

test('a password outside a Secret is hidden too', async () => {
  const side = (value) => ({
    'apps/web.yaml': yaml(deployment({ env: [{ name: 'DB_PASSWORD', value }], args: [`--token=${value}`] })),
  });
  expectHidden(
    await allOutput(repositoryOf(cluster('prod'), side('zq7w'), side('zq8x'))),
    'DB_PASSWORD',
    'zq7w',
    'zq8x',
  );
});

test('a value that a Secret gives to a chart is hidden where the chart writes it', async () => {
  const template = yaml(deployment({ env: [{ name: 'DSN', value: 'x://CODE' }] })).replace(
    'CODE',
    '{{ .Values.code }}',
  );
  const common = { ...cluster('prod'), 'chart/Chart.yaml': chartFile('1.0.0'), 'chart/templates/web.yaml': template };
  const side = (code) => ({
    'apps/web.yaml': yaml(
      release({ valuesFrom: [{ kind: 'Secret', name: 'db' }] }),
      secret({ stringData: { 'values.yaml': `code: ${code}\n` } }),
    ),
  });
  expectHidden(await allOutput(repositoryOf(common, side('zq7w-long'), side('zq8x-long'))), 'DSN', 'zq7w', 'zq8x');
});

test('a value on which the chart fails is hidden, in the message too', async () => {
  const check = '{{ if lt (len .Values.code) 9 }}{{ fail (print "weak: " .Values.code) }}{{ end }}';
  const side = (code) => ({ 'apps/web.yaml': yaml(release({ values: { code } })) });
  const cwd = repositoryOf(
    { ...cluster('prod'), ...CHART, 'chart/templates/check.yaml': check },
    side('zq7w-very-long'),
    side('zq8x-1'),
  );
  expectHidden(await allOutput(cwd), 'weak', 'zq7w', 'zq8x');
});

test('an encrypted value has changed if its ciphertext has', async () => {
  const encrypted = (data) => `ENC[AES256_GCM,data:${data},iv:a,tag:a,type:str]`;
  const side = (data) => ({
    'apps/db.yaml': yaml(
      secret({ stringData: { pin: encrypted(data), user: encrypted('same') }, sops: { mac: encrypted(data) } }),
    ),
  });
  const result = await diffOf(cluster('prod', { decryption: { provider: 'sops' } }), side('old'), side('new'));
  expect(result.objects).toMatchObject([{ kind: 'Secret', fields: [{ path: ['stringData', 'pin'], masked: true }] }]);
});

test("an edit of a helmfile's encrypted values is a change that was not seen", async () => {
  const releases = [{ name: 'web', chart: './chart', secrets: ['secrets.yaml'] }];
  const side = (data) => ({ 'secrets.yaml': `code: ENC[AES256_GCM,data:${data}]\n` });
  const result = await diffOf({ ...CHART, 'helmfile.yaml': yaml({ releases }) }, side('old'), side('new'));
  expect(result.unseenChanges).toMatchObject([{ reason: expect.stringContaining('secrets.yaml') }]);
});
