import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { lint } from '../../src/index.ts';
import { lintWith } from '../../src/workspace/lint.ts';
import { readFixture } from '../support/fixture.ts';
import { commitAll, git, makeDirectory, makeRepository, writeFiles } from '../support/repository.ts';
import { briefly, synclint } from '../support/run.ts';
import { application, fluxApp, job, kustomization, WRONG_HEALTH_CHECK } from '../support/samples.ts';

const read = (cwd, file) => readFileSync(join(cwd, file), 'utf8');
const twoFaults = () => fluxApp({ 'clusters/prod/app.yaml': kustomization({ spec: WRONG_HEALTH_CHECK }) });
const FORCE = '  annotations:\n    kustomize.toolkit.fluxcd.io/force: enabled\n';

it('applies only safe fixes with --fix, and never stages them', async () => {
  const cwd = makeRepository(twoFaults());
  const { status, stdout } = await synclint(cwd, ['--fix']);
  expect(read(cwd, 'clusters/prod/app.yaml')).toBe(
    kustomization({ spec: WRONG_HEALTH_CHECK.replace('v1', 'batch/v1') }),
  );
  expect(git(cwd, 'status', '--porcelain')).toBe(' M clusters/prod/app.yaml\n');
  expect([status, stdout]).toEqual([1, expect.stringContaining('1 fixed')]);
});

it('goes on with the finding that a fix uncovers', async () => {
  const cwd = makeRepository(fluxApp());
  expect((await synclint(cwd, ['--fix-unsafe'])).status).toBe(0);
  expect(read(cwd, 'app/job.yaml')).toBe(job({ spec: '', metadata: FORCE }));
});

it('prints a patch with --diff, and writes nothing', async () => {
  const cwd = makeRepository(twoFaults());
  const { status, stdout } = await synclint(cwd, ['--fix-unsafe', '--diff']);
  expect([status, git(cwd, 'status', '--porcelain')]).toEqual([1, '']);
  writeFiles(cwd, { 'fix.patch': stdout });
  git(cwd, 'apply', 'fix.patch');
  expect(briefly(await lint({ cwd }))).toEqual([]);
});

it('keeps the mode of a file, and a link a link', async () => {
  const cwd = makeRepository({ 'clusters/prod/app.yaml': application(), 'jobs/job.yaml': job(), 'app/.keep': '' });
  symlinkSync('../jobs/job.yaml', join(cwd, 'app/job.yaml'));
  chmodSync(join(cwd, 'jobs/job.yaml'), 0o640);
  commitAll(cwd);
  await lint({ cwd, fix: 'unsafe' });
  expect(read(cwd, 'jobs/job.yaml')).toContain('argocd.argoproj.io/hook');
  expect(lstatSync(join(cwd, 'app/job.yaml')).isSymbolicLink()).toBe(true);
  expect(statSync(join(cwd, 'jobs/job.yaml')).mode & 0o777).toBe(0o640);
});

it('leaves a file with invalid bytes alone, says why, and fixes the others', async () => {
  const damaged = Buffer.from(`# café\n${job()}`, 'latin1');
  const cwd = makeRepository({ 'app/job.yaml': damaged, 'app/other.yaml': job({ name: 'other' }) });
  const { stderr, stdout } = await synclint(cwd, ['--fix-unsafe', '--deployer', 'flux']);
  expect(readFileSync(join(cwd, 'app/job.yaml'))).toEqual(damaged);
  expect(readFileSync(join(cwd, 'app/other.yaml'), 'utf8')).not.toContain('ttl');
  expect(stdout).toContain('app/job.yaml:8');
  expect(stderr).toMatch(/^synclint: app\/job.yaml was not fixed: it holds bytes that are not valid/);
});

it('edits inside an inline patch', async () => {
  const patch = (ttl) => `  patches:
    - patch: |
        apiVersion: batch/v1
        kind: Job
        metadata: {name: migrate, namespace: default}
        spec:
${ttl}          backoffLimit: 1
`;
  const files = (ttl) => ({
    'clusters/prod/app.yaml': kustomization({ spec: patch(ttl) }),
    'app/job.yaml': job({ spec: '', metadata: FORCE }),
  });
  const cwd = makeRepository(files('          ttlSecondsAfterFinished: 5\n'));
  await lint({ cwd, fix: 'unsafe' });
  expect(read(cwd, 'clusters/prod/app.yaml')).toBe(files('')['clusters/prod/app.yaml']);
});

describe('leaves alone', () => {
  const substituting = kustomization({ spec: '  postBuild:\n    substitute: {TTL: "60"}\n' });
  it.each([
    ['an ignored finding', { 'app/job.yaml': `# synclint-ignore flux/job-ttl\n${job()}` }],
    [
      'a value that an alias shares',
      { 'app/job.yaml': job({ spec: '  ttlSecondsAfterFinished: &n 60\n  backoffLimit: *n\n' }) },
    ],
    [
      'a variable',
      { 'clusters/prod/app.yaml': substituting, 'app/job.yaml': job({ spec: '  ttlSecondsAfterFinished: ${TTL}\n' }) },
    ],
    [
      'a SOPS file',
      {
        'clusters/prod/app.yaml': kustomization({ spec: '  decryption: {provider: sops}\n' }),
        'app/job.yaml': `${job()}sops:\n  mac: ENC[AES256_GCM,data:x]\n`,
      },
    ],
    [
      'a line whose removal breaks a build',
      {
        'app/kustomization.yaml':
          'resources: [job.yaml]\npatches:\n  - target: {kind: Job}\n    patch: |\n      - {op: test, path: /spec/ttlSecondsAfterFinished, value: 60}\n',
      },
    ],
  ])('%s', async (_, files) => {
    const cwd = makeRepository(fluxApp(files));
    const { summary, findings } = await lint({ cwd, fix: 'unsafe' });
    expect(summary.ignored + findings.filter(({ rule }) => rule === 'flux/job-ttl').length).toBe(1);
    expect(git(cwd, 'status', '--porcelain')).toBe('');
  });

  it('a finding that its fix does not remove, and still keeps the fixes that work', async () => {
    const rule = (id, key) => ({
      id,
      level: 'warning',
      messages: { one: { problem: 'a limit is missing' } },
      *checkWorld(world) {
        for (const object of world.units().flatMap((unit) => unit.objects)) {
          const fix = { safe: true, edits: [{ set: object.at(...key), to: 1 }] };
          if (id === 'a/never' || !object.at(...key).present) yield { message: 'one', at: object.at('kind'), fix };
        }
      },
    });
    const cwd = makeRepository(fluxApp());
    const result = await lintWith(
      [rule('a/never', ['metadata', 'generation']), rule('a/works', ['spec', 'backoffLimit'])],
      { cwd, fix: 'safe' },
    );
    expect(briefly(result)).toEqual(['warning a/never app/job.yaml:2']);
    expect(read(cwd, 'app/job.yaml')).toBe(`${job()}  backoffLimit: 1\n`);
  });
});

describe('under any formatting, a fix changes nothing else', () => {
  const fixtures = [
    'flux/health-check-api-version',
    'flux/job-ttl',
    'flux/job-without-force',
    'flux/annotation-value',
    'argo/job-ttl',
  ];
  const styles = fc.record({
    indent: fc.constantFrom(2, 3, 4),
    indentSeq: fc.boolean(),
    defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE'),
    collectionStyle: fc.constantFrom('block', 'block', 'flow'),
    comments: fc.boolean(),
    lineEnd: fc.constantFrom('\n', '\r\n'),
    finalNewline: fc.boolean(),
    encoding: fc.constantFrom('utf8', 'utf8', 'utf16le'),
    mark: fc.boolean(),
  });
  const documentsOf = (text) => text.split(/^---\r?\n/m).map((document) => parse(document));
  const isFolded = (style) => style.collectionStyle === 'flow';

  function restyle(text, style) {
    const printed = documentsOf(text).map((value) =>
      stringify(value, { ...style, defaultKeyType: 'PLAIN', lineWidth: 0 }),
    );
    const lines = printed.join('---\n').trimEnd().split('\n');
    const commented = lines.map((line, index) =>
      style.comments && !isFolded(style) && line !== '---' ? `${line} # note ${index}` : line,
    );
    const mark = style.mark || style.encoding !== 'utf8' ? '\uFEFF' : '';
    return mark + commented.join(style.lineEnd) + (style.finalNewline ? style.lineEnd : '');
  }

  async function fixedFiles(files, encoding) {
    const cwd = makeDirectory(new Map(files.map(([name, text]) => [name, Buffer.from(text, encoding)])));
    const { summary } = await lint({ cwd, fix: 'unsafe' });
    expect(summary.fixed).toBeGreaterThan(0);
    expect((await lint({ cwd, fix: 'unsafe' })).changes).toEqual([]);
    return files.map(([name]) => readFileSync(join(cwd, name), encoding));
  }

  /** The lines of `a` that `b` lacks, apart from comments. */
  const lost = (a, b) => {
    const code = (text) =>
      text
        .split(/\r?\n/)
        .map((line) => line.replace(/\s*#.*/, ''))
        .filter(Boolean);
    return code(a).filter((line) => !code(b).includes(line));
  };

  it.each(fixtures)('%s', async (id) => {
    const files = [...readFixture(`${id}/wrong`).files];
    const reference = await fixedFiles(files, 'utf8');
    const property = fc.asyncProperty(styles, async (style) => {
      const styled = files.map(([name, text]) => [name, restyle(text, style)]);
      for (const [index, after] of (await fixedFiles(styled, style.encoding)).entries()) {
        const [original, before] = [files[index][1], styled[index][1]];
        if (reference[index] === original) expect(after).toBe(before);
        expect(documentsOf(after)).toEqual(documentsOf(reference[index]));
        expect(after.match(/# note \d+/g)).toEqual(before.match(/# note \d+/g));
        expect(after.startsWith('\uFEFF')).toBe(before.startsWith('\uFEFF'));
        expect(after.endsWith('\n')).toBe(style.finalNewline);
        expect(after).not.toMatch(style.lineEnd === '\n' ? /\r/ : /(?<!\r)\n/);
        if (!isFolded(style)) expect(lost(before, after)).toHaveLength(lost(original, reference[index]).length);
      }
    });
    await fc.assert(property, { seed: 6, numRuns: 25 });
  });
});
