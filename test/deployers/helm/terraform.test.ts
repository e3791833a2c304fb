// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Terraform's templates
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { makeRepository } from '../../support/repository.ts';
import { briefly, lintFiles, synclint } from '../../support/run.ts';
import { CHART, ECHO, unitsIn } from './units.ts';

/** The body starts at line 4. */
const release = (body = '', chart = '"./charts/shop"') =>
  `resource "helm_release" "shop" {\n  name = "shop"\n  chart = ${chart}\n${body}\n}\n`;
const setting = (value) => release(`set = [{ name = "a", value = ${value} }]`);
const valuesIn = async (files) => (await unitsIn({ ...ECHO, ...files })).map(({ values }) => values);
const gapsIn = async (files) => (await lintFiles({ ...ECHO, ...files })).gaps.map(({ reason }) => reason);

const SHOP = {
  ...CHART,
  'charts/shop/values.yaml': 'replicas: 1\npassword: ""\n',
  'charts/shop/templates/set.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers: [{name: shop, image: "shop:1", args: [{{ quote .Values.password }}]}]
`,
};

describe('settings', () => {
  it("has the provider's defaults", async () => {
    expect(await unitsIn({ ...ECHO, 'main.tofu': release() })).toMatchObject([
      {
        label: 'helm_release.shop (.)',
        namespace: 'default',
        chart: 'charts/shop',
        actions: 'install,upgrade',
        waits: 'main.tofu:1 resource "helm_release" "shop"',
        asksForJobs: undefined,
        timeout: 300,
        waiter: 'legacy',
        gaps: [],
      },
    ]);
  });

  it.each([
    ['wait = false\ntimeout = 10 * 60', { waits: undefined, timeout: 600 }],
    ['wait = false\natomic = true', { waits: 'main.tf:5 atomic = true' }],
    ['wait_for_jobs = var.wait', { flagsUnknown: true }],
    ['postrender {\nbinary_path = "./patch"\n}', { doubts: ['post-renderer-unseen'] }],
    ['postrender = { binary_path = "./patch" }', { doubts: ['post-renderer-unseen'] }],
  ])('reads %j', async (body, expected) => {
    expect(await unitsIn({ ...ECHO, 'main.tf': release(body) })).toMatchObject([expected]);
  });

  it.each([
    ['"shop"', 'repository = "./charts"', []],
    ['abspath("${path.root}/charts/shop")', '', []],
    ['"shop"', 'repository = "https://charts.example.com"', [/https:\/\/charts.example.com/]],
    [
      '"shop"',
      'repository = "oci://registry.example.com/charts/"',
      [/chart shop .* oci:\/\/registry.example.com\/charts$/],
    ],
    ['"https://example.com/shop-1.0.0.tgz"', '', [/https:\/\/example.com/]],
    ['"acme/shop"', '', [/chart shop/]],
    ['"shop"', 'repository = var.repository', [/repository of chart shop is not known/]],
  ])('finds chart %s %s', async (chart, body, gaps) => {
    const [unit] = await unitsIn({ ...ECHO, 'main.tf': release(body, chart) });
    expect(unit).toMatchObject({
      chart: gaps.length ? 'remote' : 'charts/shop',
      gaps: gaps.map((gap) => expect.stringMatching(gap)),
    });
  });

  it.each([
    'kubernetes_namespace.a.metadata[0].name',
    'kubernetes_namespace.a.metadata.0.name',
    'kubernetes_namespace.a.id',
  ])('takes the namespace from %s', async (reference) => {
    const namespace = 'resource "kubernetes_namespace" "a" {\nmetadata { name = "store" }\n}\n';
    expect(await unitsIn({ ...ECHO, 'main.tf': namespace + release(`namespace = ${reference}`) })).toMatchObject([
      { namespace: 'store', gaps: [] },
    ]);
  });

  it('advises in the words of Terraform', async () => {
    const { findings } = await lintFiles({ ...ECHO, 'main.tf': release('wait = false\nwait_for_jobs = true') });
    expect(JSON.stringify(findings)).toContain('wait_for_jobs = true does nothing without wait = true');
  });
});

describe('modules', () => {
  const module = {
    'shop/main.tf': `variable "a" { default = "default" }\n${setting('var.a').replace('./', '${path.module}/../')}`,
  };

  it('makes a unit of each instance of each call', async () => {
    const calls =
      'module "a" {\nsource = "../shop"\nfor_each = toset(["eu", "us"])\na = each.key\n}\nmodule "b" { source = "../shop" }\nmodule "c" {\nsource = "../shop"\ncount = 0\n}\n';
    expect(await valuesIn({ ...module, 'prod/main.tf': calls })).toEqual([{ a: 'eu' }, { a: 'us' }, { a: 'default' }]);
  });

  it.each([
    [{}, 'default'],
    [{ 'shop/terraform.tfvars': 'a = "given"' }, 'given'],
    [{ 'shop/terraform.tfvars': 'a = "<YOUR NAME>"' }, 'var.a'],
    [{ 'shop/a_override.tf': 'variable "a" { default = "" }' }, 'var.a'],
    [{ 'envs/prod.tfvars': 'a = "given"' }, 'var.a'],
    [{ 'live/terragrunt.hcl': 'inputs = { a = "given" }' }, 'var.a'],
    [{ 'apply.sh': 'tofu apply -var "a=given"' }, 'var.a'],
    [{ 'other/main.tf': '', 'other/terraform.tfvars': 'a = "given"' }, 'default'],
  ])('takes a variable, given %j, to be %s', async (files, a) => {
    expect(await valuesIn({ ...module, ...files })).toEqual([{ a }]);
  });

  it("only warns of what a reusable module's defaults cause", async () => {
    const files = {
      ...CHART,
      'charts/shop/templates/a.yaml': '{{ if not .Values.a }}{{ fail "turn on a" }}{{ end }}',
      'main.tf': `variable "a" { default = false }\n${setting('var.a')}`,
    };
    const levels = async (more) => (await lintFiles({ ...files, ...more })).findings.map(({ level }) => level);
    expect(await levels({})).toEqual(['warning']);
    expect(await levels({ 'providers.tf': 'provider "helm" {}' })).toEqual(['error']);
  });

  it('follows count, overrides and the files that OpenTofu prefers', async () => {
    expect(await valuesIn({ 'main.tf': release('count = 2\nset {\nname = "a"\nvalue = count.index\n}') })).toEqual([
      { a: 0 },
      { a: 1 },
    ]);
    expect(await valuesIn({ 'main.tf': release('lifecycle { enabled = false }') })).toEqual([]);
    expect(await valuesIn({ 'main.tf': setting(1), 'override.tf': release('count = 0') })).toEqual([]);
    expect(
      await valuesIn({ 'main.tf': setting(1), 'main.tofu': setting(2), '.terraform/a/main.tf': setting(3) }),
    ).toEqual([{ a: 2 }]);
  });
});

describe('values', () => {
  it.each([
    ['values = ["a: ${data.b.c.d}"]', { a: 'data.b.c.d' }, false],
    ['values = concat(["a: 1"], var.more)', { a: 1 }, true],
    ['values = [yamlencode(merge({ a = 1 }, var.more))]', { a: 1 }, true],
    ['values = [yamlencode({ a = var.none })]', { a: [] }, true],
    ['values = [<<E\na: 1\n%{ if var.b }\nb: 2\n%{ endif }\n${var.more}\nc: 3\nE\n]', { a: 1, c: 3 }, true],
    ['values = [file("absent.yaml")]', {}, true],
    ['dynamic "set" {\nfor_each = var.more\ncontent {\nname = set.key\nvalue = 1\n}\n}', {}, true],
    [
      'dynamic "set" {\nfor_each = { a = 1 }\niterator = it\ncontent {\nname = it.key\nvalue = it.value\n}\n}',
      { a: 1 },
      false,
    ],
  ])('keeps what is known of %j', async (body, values, isUnseen) => {
    const files = {
      ...ECHO,
      'main.tf': release(body),
      'variables.tf': 'provider "helm" {}\nvariable "none" { default = [] }',
    };
    expect(await unitsIn(files)).toMatchObject([{ doubts: isUnseen ? ['values-unseen'] : [] }]);
    expect(await valuesIn(files)).toEqual([values]);
  });

  it.each([
    ['values = [<<-E\n  password: ${var.a}\n  KEY: VALUE\n  E\n]', 'main.tf:6', 'main.tf:6'],
    ['values = [yamlencode({\n  KEY = (\n"VALUE")\n})]', 'main.tf:5', 'main.tf:6'],
    ['set {\n  name = "KEY"\n  value = "VALUE"\n}', 'main.tf:5', 'main.tf:6'],
    ['values = [file("a.yaml")]', 'a.yaml:2', 'a.yaml:2'],
    ['values = [templatefile("a.tftpl", { a = "VALUE" })]', 'a.tftpl:4', 'main.tf:4'],
  ])('finds a key and a value of %j at their lines', async (body, key, value) => {
    const files = {
      'main.tf': release(body),
      'a.yaml': '# Shop\nKEY: VALUE\n',
      'a.tftpl': '%{ for i in [1, 2] }\n# ${i}\n%{ endfor }\nKEY: ${a}\n',
    };
    const filled = (name) =>
      Object.fromEntries(
        Object.entries(files).map(([file, text]) => [file, text.replace('KEY', name).replace('VALUE', 'two')]),
      );
    expect(briefly(await lintFiles({ ...SHOP, ...filled('replcas') }))).toEqual([`warning helm/values-unused ${key}`]);
    const [wrong] = (await lintFiles({ ...SHOP, ...filled('replicas') })).findings;
    expect(wrong.related.map(({ file, line }) => `${file}:${line}`)).toContain(value);
  });

  it.each([
    ['values = [<<E\na: 1\n b: 2\nE\n]', 6],
    ['values = ["values.yaml"]', 4],
    ['set {\nname = "a"\nvalue = "b,c"\n}', 6],
  ])('reports %j, which the provider refuses', async (body, line) => {
    expect(briefly(await lintFiles({ ...SHOP, 'main.tf': release(body) }))).toEqual([
      `error input/build-failed main.tf:${line}`,
    ]);
  });

  it.each(['text', 'json'])('prints no sensitive value as %s', async (format) => {
    const body =
      'set_sensitive = [{ name = "replcas", value = "zq1" }]\nset = [{ name = "passwrd", value = "zq2" }, { name = "a", value = sensitive("zq3") }]';
    const { stdout } = await synclint(makeRepository({ ...SHOP, 'main.tf': release(body) }), ['--format', format]);
    expect(stdout).toContain('replcas');
    expect(stdout).not.toContain('zq');
  });

  it.each(['#', '//'])('obeys an ignore comment that starts with %s', async (mark) => {
    const body = `set {\n  ${mark} synclint-ignore helm/values-unused: a later chart reads it\n  name = "replcas"\n  value = 2\n}`;
    expect(briefly(await lintFiles({ ...SHOP, 'main.tf': release(body) }))).toEqual([]);
  });

  it('leaves a .tf file alone under --fix-unsafe', async () => {
    const text = release('wait = false\nwait_for_jobs = true\nvalues = [yamlencode({ replicas = "2", replcas = 1 })]');
    const cwd = makeRepository({ ...SHOP, 'main.tf': text });
    expect((await synclint(cwd, ['--fix-unsafe'])).stdout).toContain('helm/job-not-awaited');
    expect(readFileSync(join(cwd, 'main.tf'), 'utf8')).toBe(text);
  });
});

describe('bad input', () => {
  const doubling = (of) => Array.from({ length: 60 }, (_, n) => `a${n} = ${of(`local.a${n + 1}`)}\n`).join('');
  const withLocals = (locals) => `locals {\n${locals}\n}\n${setting('local.a0')}`;

  it.each([
    ['a syntax error', release('values = ['), /main.tf is not read: it has a syntax error/],
    ['a cycle', withLocals('a0 = local.a1\na1 = try(local.a0, 1)'), /local.a0 refers to itself/],
    ['a string that doubles', withLocals(doubling((next) => `"\${${next}}-\${${next}}"`)), /limit of/],
    ['a list that doubles', withLocals(doubling((next) => `[${next}, ${next}]`)), /limit of 4 MB/],
    [
      'nested loops',
      setting('[for a in range(999) : [for b in range(999) : length([for c in range(999) : 1])]]'),
      /limit of 1,000,000 steps/,
    ],
    ['deep nesting', setting(`${'['.repeat(5000)}${']'.repeat(5000)}`), /limit of 200 levels/],
    ['a long chain', setting(`a${'.b'.repeat(50_000)}`), /limit of 400 levels/],
    [
      'a huge mapping',
      release(`values = [<<E\n${Array.from({ length: 4000 }, (_, n) => `a${n}: 1\n`).join('')}E\n]`),
      /limit of 1,000,000 steps/,
    ],
    ['a huge count', release('count = 1000000000').replace('./charts/shop', ''), /limit of 500 instances/],
    ['a huge file', release('#'.repeat(1 << 20)), /limit of 1 MiB/],
  ])('gives a gap for %s', async (_, text, reason) => {
    expect(await gapsIn({ 'main.tf': text })).toContainEqual(expect.stringMatching(reason));
  });

  it('gives a gap for a release in JSON syntax', async () => {
    expect(await gapsIn({ 'main.tf.json': '{"resource": {"helm_release": {}}}' })).toEqual([
      'main.tf.json is not read: it is in JSON syntax',
    ]);
  });
});
