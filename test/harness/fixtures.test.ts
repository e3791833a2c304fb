/** A fixture with a slip must fail. Each test makes one slip in a fixture that passes. */
import { describe, expect, it } from 'vitest';
import * as rules from '../../rules/index.ts';
import { differences } from '../support/compare-report.ts';
import { parseFixture } from '../support/fixture.ts';
import { runFixture } from '../support/run-fixture.ts';
import { job, kustomization } from '../support/samples.ts';

const rule = Object.values(rules).find(({ id }) => id === 'flux/job-ttl');
const EXPECT = 'expect: warning flux/job-ttl app/job.yaml ttlSecondsAfterFinished';
const WRONG = { 'clusters/app.yaml': kustomization(), 'app/job.yaml': job() };
const RIGHT = { ...WRONG, 'app/job.yaml': job({ spec: '' }) };

const archive = (header, files = WRONG) =>
  [`# Prose.\n${header}\n`, ...Object.entries(files).map(([name, text]) => `-- ${name} --\n${text}`)].join('');

describe('the format', () => {
  it('takes comments, blank lines and CRLF', () => {
    expect(parseFixture(archive(`\n${EXPECT}`).replaceAll('\n', '\r\n')).expected).toMatchObject([
      { level: 'warning', rule: 'flux/job-ttl', file: 'app/job.yaml', text: 'ttlSecondsAfterFinished' },
    ]);
  });

  it.each([
    ['Prose without its mark.', 'not a header line'],
    [EXPECT.replace('expect', 'expct'), 'not a header line'],
    [EXPECT.replace('expect', 'Expect'), 'not a header line'],
    [` ${EXPECT}`, 'not a header line'],
    ['claen', 'not a header line'],
    ['clean: false', 'malformed'],
    ['says:', 'malformed'],
    [EXPECT.replace('expect', 'expect '), 'malformed'],
    [EXPECT.replace('warning', 'warn'), 'malformed'],
    [EXPECT.replace('warning ', ''), 'malformed'],
    ['absent: flux/job-ttl k8s/job-ttl', 'malformed'],
    ['absent: flux/job-tll', 'unknown rule'],
    [EXPECT.replace('job-ttl', 'job-tll'), 'unknown rule'],
    [EXPECT.replace('job.yaml', 'job.yml'), 'a file that the fixture lacks'],
    ['related: app/job.yml', 'a file that the fixture lacks'],
    ['stdin: job.yaml', 'a file that the fixture lacks'],
    [`${EXPECT}!`, 'a text that the file lacks'],
    ['stdin: app/job.yaml\nstdin: clusters/app.yaml', 'more than one stdin'],
    ['also-helm-3', 'needs a chart'],
  ])('refuses the header %j', (line, reason) => {
    expect(() => parseFixture(archive(`clean\n${line}`))).toThrow(reason);
  });

  it('refuses a header that asks for nothing', () => {
    expect(() => parseFixture(archive(`# ${EXPECT}`))).toThrow('no expect, absent or clean');
  });

  it.each([
    '--a.yaml --',
    '-- a.yaml--',
    '--  a.yaml --',
    '-- a.yaml -- ',
    ' -- a.yaml --',
    '-- a.yaml',
    '-- a.yaml -',
    '- a.yaml --',
    '--- a.yaml ---',
  ])('refuses the file line %j', (line) => {
    expect(() => parseFixture(`${archive('clean')}${line}\nkind: Job\n`)).toThrow('is not a "-- path --" line');
  });

  it.each(['---', '--- # b', '  - --', '  --wait', '-----END CERTIFICATE-----'])('takes %j as content', (line) => {
    expect(parseFixture(archive('clean', { a: `${line}\n` })).files.get('a')).toBe(`${line}\n`);
  });

  it.each([
    ['app/job.yaml', 'is there twice'],
    ['@bsae/app/job.yaml', 'is not under @base/'],
  ])('refuses a further file %s', (name, reason) => {
    expect(() => parseFixture(`${archive('clean')}-- ${name} --\n`)).toThrow(reason);
  });
});

describe('the run', () => {
  const run = (header, files) => runFixture(parseFixture(archive(header, files)), rule);
  const differencesOf = async (header, files) =>
    differences(parseFixture(archive(header, files)), rule.id, (await run(header, files)).report).join('\n');
  const SILENT = 'absent: flux/job-ttl';
  const REMOTE = { ...RIGHT, 'app/kustomization.yaml': 'resources: [job.yaml, https://example.com/more.yaml]\n' };
  const NO_UNIT = { 'notes.txt': 'No manifest is here.\n' };

  it.each([
    ['a finding', `${EXPECT}\nsays: is deleted 1m after`, WRONG],
    ['silence', SILENT, RIGHT],
    ['a gap that is declared', `${SILENT}\ngap: more.yaml is remote`, REMOTE],
    ['nothing built, as declared', `${SILENT}\nnothing-built`, NO_UNIT],
  ])('passes %s', async (_, header, files) => {
    expect(await differencesOf(header, files)).toBe('');
  });

  it.each([
    ['a missing finding', EXPECT.replace(/ \w+$/, ''), RIGHT, 'not met: expect'],
    ['another level', EXPECT.replace('warning', 'note'), WRONG, 'not met: expect'],
    ['another line', EXPECT.replace(/\w+$/, 'restartPolicy'), WRONG, 'not met: expect'],
    ['one finding for two lines', `${EXPECT}\n${EXPECT}`, WRONG, 'not met: expect'],
    ['other words', `${EXPECT}\nsays: is kept`, WRONG, 'not met: says'],
    ['another related line', `${EXPECT}\nrelated: app/job.yaml restartPolicy`, WRONG, 'not met: related'],
    ['a further finding of the rule', 'absent: k8s/job-ttl', WRONG, 'not expected: warning flux/job-ttl'],
    ['a finding that is to be absent', 'absent: flux/job-without-force', RIGHT, 'not expected: warning'],
    ['a warning in a clean fixture', 'clean', RIGHT, 'not expected: warning'],
    [
      "another rule's error",
      SILENT,
      { ...RIGHT, 'app/job.yaml': job({ spec: '  backoffLimit: many\n' }) },
      'k8s/schema',
    ],
    ['no unit', SILENT, NO_UNIT, 'no object was built'],
    [
      'no object',
      SILENT,
      { ...WRONG, 'app/kustomization.yaml': 'namespace: a\nresources: []\n' },
      'no object was built',
    ],
    ['a failed build', SILENT, { ...WRONG, 'app/kustomization.yaml': 'resources: [job.yml]\n' }, 'input/build-failed'],
    ['an unreadable file', SILENT, { ...WRONG, 'app/job.yaml': `${job()}[` }, 'input/unreadable'],
    ['a gap', SILENT, REMOTE, 'not expected: gap'],
    ['a declared gap that is not there', `${SILENT}\ngap: is remote`, RIGHT, 'not met: gap'],
    ['an object in spite of nothing-built', `${SILENT}\nnothing-built`, RIGHT, 'not met: nothing-built'],
  ])('fails on %s', async (_, header, files, difference) => {
    expect(await differencesOf(header, files)).toContain(difference);
  });

  it('counts only the messages that are used', async () => {
    expect((await run(EXPECT, WRONG)).messages).toHaveLength(1);
    expect((await run(SILENT, RIGHT)).messages).toEqual([]);
  });
});
