import { createRequire } from 'node:module';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { expect, it } from 'vitest';
import { ruleIds } from '../../scripts/lib/pages.mjs';
import { sarif } from '../../src/report/sarif.ts';
import { runBuilt } from '../support/built.ts';
import { ROOT } from '../support/fixture.ts';
import { makeRepository } from '../support/repository.ts';
import { lintFiles } from '../support/run.ts';
import { application, fluxApp, job, kustomization, WRONG_HEALTH_CHECK } from '../support/samples.ts';

const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false, allErrors: true })).compile(schema);

function runOf(files) {
  const log = JSON.parse(runBuilt(makeRepository(files), ['--format', 'sarif']).stdout);
  validate(log);
  expect(validate.errors).toBeNull();
  expect(log).toMatchObject({
    $schema: expect.stringContaining('sarif'),
    version: '2.1.0',
    runs: [{ columnKind: 'utf16CodeUnits' }],
  });
  return log.runs[0];
}

const faulty = {
  'clusters/prod/app.yaml': kustomization({ spec: WRONG_HEALTH_CHECK }),
  'app/my jöb #1.yaml': job(),
  'app/ignored.yaml': `# synclint-ignore flux/job-ttl\n${job({ name: 'seed' })}`,
  'argocd/other.yaml': application({ repoURL: 'https://github.com/acme/other', path: 'other' }),
};

it('describes every rule in full, also when there are no results', () => {
  const run = runOf({ 'README.md': '' });
  expect(run.results).toEqual([]);
  expect(run).not.toHaveProperty('automationDetails');
  expect(run.tool.driver).toMatchObject({ name: 'synclint', semanticVersion: expect.stringMatching(/^\d+\.\d+\.\d+/) });
  expect(run.tool.driver.rules.map(({ id }) => id)).toEqual(ruleIds(ROOT));
  const short = { text: expect.stringMatching(/^.{1,1024}$/s) };
  for (const rule of run.tool.driver.rules) {
    expect(rule).toMatchObject({
      shortDescription: short,
      fullDescription: short,
      help: { text: expect.stringMatching(/\w/), markdown: expect.stringContaining('```') },
    });
    expect(rule.properties).toEqual({
      tags: expect.not.arrayContaining(['security']),
      precision: expect.stringMatching(/high/),
      'problem.severity': rule.defaultConfiguration.level.replace('note', 'recommendation'),
    });
  }
});

it('gives each result a region, links, a fingerprint and its fix', () => {
  const { results, tool, invocations } = runOf(faulty);
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual([
    'flux/job-ttl',
    'flux/health-check-api-version',
  ]);
  const artifactLocation = { uri: 'clusters/prod/app.yaml', uriBaseId: '%SRCROOT%' };
  const region = { startLine: 14, startColumn: 19, endLine: 14, endColumn: 21 };
  expect(results[1]).toMatchObject({
    level: 'error',
    message: {
      text: expect.stringMatching(
        /^Job is in batch\/v1, not v1, so this health check can never pass\. .*\[the Job[^\]]*\]\(1\)/,
      ),
    },
    locations: [{ physicalLocation: { artifactLocation, region } }],
    relatedLocations: [{ id: 1, physicalLocation: { artifactLocation: { uri: 'app/my%20j%C3%B6b%20%231.yaml' } } }],
    fixes: [
      {
        artifactChanges: [
          { artifactLocation, replacements: [{ deletedRegion: region, insertedContent: { text: 'batch/v1' } }] },
        ],
      },
    ],
  });
  expect(results[1].partialFingerprints).toEqual({ 'synclint/v1': expect.stringMatching(/^[0-9a-f]{64}$/) });
  expect(invocations).toMatchObject([
    {
      executionSuccessful: true,
      toolExecutionNotifications: [
        { message: { text: expect.stringContaining('acme/other') } },
        { message: { text: 'Units: 1 of 2 checked; 1 needs --fetch.' } },
      ],
    },
  ]);
});

it('escapes what would be a link', () => {
  const { results } = runOf({ 'job.yaml': job({ name: '"[a](1)"' }) });
  expect(results.find(({ ruleId }) => ruleId === 'k8s/job-ttl').message.text).toContain('\\[a\\](1)');
});

it('doubles braces, which would be a placeholder', () => {
  const { results } = runOf({ 'job.yaml': job({ name: '"a{0}{{ .b }}"' }) });
  expect(results.find(({ ruleId }) => ruleId === 'k8s/job-ttl').message.text).toContain('a{{0}}{{{{ .b }}}}');
});

it('keeps the most severe 25,000 results, and says so', async () => {
  const result = await lintFiles(fluxApp());
  const [warning] = result.findings;
  const findings = [...Array(25_001).fill({ ...warning, fix: undefined }), { ...warning, level: 'error' }];
  const [run] = JSON.parse(sarif({ ...result, findings }, { version: '1.0.0', pages: () => [] })).runs;
  expect([run.results.length, run.results[0].level]).toEqual([25_000, 'error']);
  expect(run.invocations[0].toolExecutionNotifications[0].message.text).toContain('left out 2 findings');
});
