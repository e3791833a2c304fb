import { describe, expect, it } from 'vitest';
import { lintFiles } from '../../support/run.ts';
import { ECHO, unitsIn } from './units.ts';

const release = (name, more = '') => `  - {name: ${name}, chart: oci://ghcr.io/acme/shop${more && `, ${more}`}}\n`;

describe('releases', () => {
  it('lets a key beat helmDefaults, and a flag beat both', async () => {
    const files = {
      'helmfile.yaml': `helmDefaults: {wait: true, timeout: 60}\nreleases:\n${release('a')}${release('b', 'wait: false, timeout: 90')}${release('c', 'wait: false')}${release('d', 'installed: false')}${release('e', 'trackMode: kubedog')}`,
      'deploy.sh': 'helmfile -l name=c sync --wait --timeout 30\n',
    };
    expect(
      (await unitsIn(files)).map(({ name, waits, timeout, flagsUnknown }) => [name, waits, timeout, flagsUnknown]),
    ).toEqual([
      ['c', 'deploy.sh:1 --wait', 30, false],
      ['a', 'helmfile.yaml helmDefaults.wait', 60, false],
      ['b', undefined, 90, false],
      ['e', undefined, 60, true],
    ]);
  });

  it('reads helmfile.d, bases and listed helmfiles, each once', async () => {
    const files = {
      'helmfile.d/10.yaml': `bases: [../base.yaml]\nhelmfiles: [../apps/*/helmfile.yaml, 10.yaml]\nreleases:\n${release('a', 'inherit: [{template: slow}]')}`,
      'base.yaml':
        'helmDefaults: {atomic: true}\ntemplates: {slow: {timeout: 900, namespace: "{{ .Release.Name }}-ns"}}\n',
      'apps/b/helmfile.yaml': `releases:\n${release('b')}`,
    };
    expect(await unitsIn(files)).toMatchObject([
      { name: 'a', namespace: 'a-ns', waits: 'base.yaml helmDefaults.atomic', timeout: 900 },
      { name: 'b', waits: undefined },
    ]);
  });

  it('renders a helmfile.yaml whose quotes make it YAML as it stands', async () => {
    const files = {
      'helmfile.yaml': `releases:\n${release('a', `timeout: '{{ if eq .Environment.Name "default" }}60{{ end }}'`)}`,
    };
    expect(await unitsIn(files)).toMatchObject([{ name: 'a', timeout: 60 }]);
  });

  const templated = `environments:
  qa: {values: [{slow: false}]}
  prod: {values: [prod.yaml]}
releases:
{{- range list "a" }}
  - name: {{ . }}-{{ $.Environment.Name }}
    chart: oci://ghcr.io/acme/shop
    namespace: {{ requiredEnv "NS" }}
    {{- if $.Values.slow }}
    wait: true
    {{- end }}
{{- end }}
`;

  it('renders a template in each environment, and points into it', async () => {
    expect(await unitsIn({ 'helmfile.yaml.gotmpl': templated, 'prod.yaml': 'slow: true\n' })).toMatchObject([
      { name: 'a-qa', namespace: 'default', waits: undefined },
      { name: 'a-prod', waits: 'helmfile.yaml.gotmpl:10 true' },
    ]);
  });

  it('lets a part use the values of its own bases, as helmfile 0.x did', async () => {
    const files = {
      'helmfile.yaml.gotmpl': `bases: [base.yaml]\nreleases:\n${release('a', "namespace: '{{ .Values.space }}'")}`,
      'base.yaml': 'environments: {default: {values: [{space: shop}]}}\n',
    };
    expect(await unitsIn(files)).toMatchObject([{ name: 'a', namespace: 'shop' }]);
  });

  it('reads a helmfile once for each set of values that it is listed with', async () => {
    const files = {
      'helmfile.yaml':
        'helmfiles:\n- {path: one.yaml.gotmpl, values: [{id: a}]}\n- {path: one.yaml.gotmpl, values: [{id: b}]}\n',
      'one.yaml.gotmpl': `releases:\n${release("'{{ .Values.id }}'")}`,
    };
    expect(await unitsIn(files)).toMatchObject([{ name: 'a' }, { name: 'b' }]);
  });

  it('keeps to the environment that a command names', async () => {
    const files = {
      'ops/helmfile.yaml': templated,
      'ops/prod.yaml': 'slow: true\n',
      Makefile: 'ship:\n\tcd ops && helmfile -e prod apply\n',
    };
    expect(await unitsIn(files)).toMatchObject([{ name: 'a-prod' }]);
  });

  it.each([
    [`releases:\n${release('a')}{{- if env "A" }}\n${release('b')}{{- end }}\n`, 'has a structure that depends on'],
    ['releases: {{ exec "ls" (list) }}\n', 'has releases that are only known when it runs'],
    ['releases: {{ .Values.missing }}\n', 'cannot be rendered'],
    [`bases: [git::https://example.com/a.yaml]\nreleases:\n${release('a')}`, 'has a base that cannot be seen'],
    ['releases: [\n', 'does not give YAML'],
  ])('is a gap for %j', async (text, reason) => {
    const { findings, gaps } = await lintFiles({ 'helmfile.yaml.gotmpl': text });
    expect(findings).toEqual([]);
    expect(gaps.map((gap) => gap.reason)).toEqual([expect.stringContaining(reason)]);
  });
});

describe('values', () => {
  it('starts paths at the helmfile, and never runs or fetches', async () => {
    const files = {
      ...ECHO,
      'ops/helmfile.yaml': `releases:
  - name: shop
    chart: ../charts/shop
    values: ["{{ .Release.Name }}.yaml.gotmpl", {inline: "ref+vault://a", b: inline}]
    set: [{name: c, value: "x,y"}, {name: d, values: [a, b]}]
`,
      'ops/shop.yaml.gotmpl':
        'a: {{ .Release.Name }}\nb: file\ne: {{ (readFile "e.txt" | fromYaml).e }}\nrun: |-\n{{ exec "id" (list) | indent 2 }}\n',
      'ops/e.txt': 'e: read\n',
    };
    expect(await unitsIn(files)).toMatchObject([
      {
        chart: 'charts/shop',
        doubts: [],
        values: {
          a: 'shop',
          b: 'inline',
          c: 'x,y',
          d: ['a', 'b'],
          e: 'read',
          inline: 'ref+…',
          run: expect.stringContaining('{{exec …}}'),
        },
      },
    ]);
  });

  it.each([
    ['{tier: front}', { tier: 'FRONT', team: 'a' }],
    ['{}', { tier: '', team: 'a' }],
    ['{{ env "LABELS" }}', { tier: expect.stringContaining('{{'), team: expect.stringContaining('{{') }],
  ])('gives a values file the labels %s', async (labels, values) => {
    const files = {
      ...ECHO,
      'helmfile.yaml.gotmpl': `commonLabels: {team: a}
releases:
  - name: shop
    chart: charts/shop
    values: [shop.yaml.gotmpl]
    labels: ${labels}
`,
      'shop.yaml.gotmpl': 'tier: "{{ index .Release.Labels "tier" | upper }}"\nteam: {{ .Release.Labels.team }}\n',
    };
    expect(await unitsIn(files)).toMatchObject([{ values }]);
  });

  it('lowers findings when a source is unseen', async () => {
    const files = {
      ...ECHO,
      'helmfile.yaml': 'releases:\n  - {name: shop, chart: charts/shop, secrets: [secrets.yaml]}\n',
    };
    expect(await unitsIn(files)).toMatchObject([
      { doubts: ['values-unseen'], gaps: ['secrets file secrets.yaml is encrypted'] },
    ]);
  });
});
