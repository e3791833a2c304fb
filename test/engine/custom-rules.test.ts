import { describe, expect, it } from 'vitest';
import { lint } from '../../src/index.ts';
import { runBuilt } from '../support/built.ts';
import { makeRepository } from '../support/repository.ts';
import { briefly, lintFiles, synclint } from '../support/run.ts';
import { fluxApp, job } from '../support/samples.ts';

const CONFIG = 'customRules: [policy/*.yaml]\nrules: {flux/job-ttl: off, flux/job-without-force: off}\n';
const withRule = (rule, files = {}) => fluxApp({ '.synclint.yaml': CONFIG, 'policy/rule.yaml': rule, ...files });

const DEADLINE = `id: acme/job-deadline
level: error
summary: A Job needs a deadline
match: {kind: Job, deployer: flux}
schema:
  properties:
    spec:
      required: [activeDeadlineSeconds]
message: "{{kind}} {{name}} has no deadline"
`;

it('points a schema at the failing field', async () => {
  const rule = DEADLINE.replace(
    'required: [activeDeadlineSeconds]',
    'properties: {ttlSecondsAfterFinished: {minimum: 300}}',
  ).replace('has no deadline', 'has {{value}}, which {{detail}}');
  const result = await lintFiles(withRule(rule));
  expect(briefly(result)).toEqual(['error acme/job-deadline app/job.yaml:7']);
  expect(result.findings[0].message).toBe('Job migrate has 60, which must be >= 300');
});

it('points at the place where a missing field belongs', async () => {
  expect(briefly(await lintFiles(withRule(DEADLINE)))).toEqual(['error acme/job-deadline app/job.yaml:6']);
});

it('judges each item with CEL, at the field that it tests', async () => {
  const rule = `id: acme/registry
match: {group: batch, name: "mig*"}
each: spec.template.spec.containers
cel: self.image.matches('^registry.acme.io/')
message: "container {{self.name}} pulls {{value}}"
advice: mirror it
`;
  const result = await lintFiles(withRule(rule));
  expect(briefly(result)).toEqual(['warning acme/registry app/job.yaml:13']);
  expect(result.findings[0]).toMatchObject({
    message: 'container main pulls ghcr.io/acme/shop:1.4.0',
    advice: 'mirror it',
  });
});

it("judges a root's own declaration", async () => {
  const rule = 'id: acme/timeout\nmatch: {kind: Kustomization}\ncel: has(object.spec.timeout)\nmessage: no timeout\n';
  expect(briefly(await lintFiles(withRule(rule)))).toEqual(['warning acme/timeout clusters/prod/app.yaml:6']);
});

it.each([
  ['another deployer', DEADLINE.replace('deployer: flux', 'deployer: [argo, helm]'), {}],
  ['another kind', DEADLINE.replace('kind: Job', 'kind: [CronJob, Pod]'), {}],
  ['an object that holds', DEADLINE, { 'app/job.yaml': job({ spec: '  activeDeadlineSeconds: 9\n' }) }],
  ['an ignored object', DEADLINE, { 'app/job.yaml': `# synclint-ignore acme/job-deadline\n${job()}` }],
])('is silent on %s', async (_, rule, files) => {
  expect((await lintFiles(withRule(rule, files))).findings).toEqual([]);
});

it('works with --rule, the baseline, explain and SARIF', async () => {
  const cwd = makeRepository(withRule(DEADLINE));
  expect(briefly(await lint({ cwd, rules: { 'acme/job-deadline': 'note' } }))).toEqual([
    'note acme/job-deadline app/job.yaml:6',
  ]);
  expect(runBuilt(cwd, ['explain', 'acme/job-deadline']).stdout).toContain('A Job needs a deadline');
  const [{ tool, results }] = JSON.parse(runBuilt(cwd, ['--format', 'sarif']).stdout).runs;
  expect(tool.driver.rules[results[0].ruleIndex].id).toBe('acme/job-deadline');
  await lint({ cwd, baseline: 'b.json', updateBaseline: true });
  expect(await lint({ cwd, baseline: 'b.json' })).toMatchObject({ findings: [], summary: { baselined: 1 } });
});

it('runs patterns in linear time', async () => {
  const rule =
    'id: acme/name\nmatch: {kind: Job}\nschema: {properties: {metadata: {properties: {name: {pattern: "^(a+)+$"}}}}}\nmessage: bad\n';
  const result = await lintFiles(withRule(rule, { 'app/job.yaml': job({ name: `${'a'.repeat(60)}b` }) }));
  expect(briefly(result)).toEqual(['warning acme/name app/job.yaml:4']);
});

it('shows no value of a Secret', async () => {
  const rule =
    'id: acme/short\nmatch: {kind: Secret}\ncel: size(object.stringData.pin) > 8\nmessage: "{{value}} {{object.stringData.pin}} is short"\n';
  const secret = 'apiVersion: v1\nkind: Secret\nmetadata: {name: s, namespace: default}\nstringData:\n  pin: "4711"\n';
  const { findings } = await lintFiles(withRule(rule, { 'app/secret.yaml': secret }));
  expect(findings).toMatchObject([{ sourceLine: '  pin: ******', message: expect.not.stringContaining('4711') }]);
});

describe('a broken rule file is exit 2 with its line', () => {
  const base = 'id: acme/x\nmessage: m\n';
  it.each([
    [`${base}cel: 1 +\n`, '3: cel is not valid'],
    [`${base}schema: {requierd: [a]}\n`, '3: schema is not valid'],
    [`${base}schema: {$ref: "https://example.com/s.json"}\n`, '3: schema is not valid'],
    [`${base}cel: "true"\nmatch:\n  knd: Job\n`, '5: unknown key "knd"; did you mean "kind"?'],
    ['id: acme/x\ncel: "true"\nmessage: "{{#if name}}"\n', '3: message is not valid'],
    ['id: acme/x\ncel: "true"\nmessage: "{{shout name}}"\n', '3: message is not valid'],
    ['id: flux/x\ncel: "true"\nmessage: m\n', '1: id must be group/name'],
    [base, '1: a rule needs one of schema and cel'],
    [`${base}cel: "true"\n---\n${base}cel: "true"\n`, '5: rule acme/x is defined twice'],
    [`${base}cel: a: b\n`, '3: bad indentation'],
  ])('%j', async (rule, message) => {
    const { status, stderr } = await synclint(makeRepository(withRule(rule)));
    expect([status, stderr.split('\n').length]).toEqual([2, 2]);
    expect(stderr).toContain(`synclint: policy/rule.yaml:${message}`);
  });
});
