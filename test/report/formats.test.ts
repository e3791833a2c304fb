import { describe, expect, it } from 'vitest';
import { lint } from '../../src/index.ts';
import { formats } from '../../src/report/formats.ts';
import { makeDirectory } from '../support/repository.ts';
import { lintFiles } from '../support/run.ts';
import { application, fluxApp, job, kustomization, WRONG_HEALTH_CHECK } from '../support/samples.ts';

const OPTIONS = { version: '1.2.3', pages: () => [], failOn: 'warning', verbose: false, strict: false, color: false };
const print = async (name, result, options = {}) => (await formats[name]())(result, { ...OPTIONS, ...options });

const sample = (options = {}) =>
  lintFiles(
    fluxApp({
      'clusters/prod/app.yaml': kustomization({ spec: WRONG_HEALTH_CHECK }),
      'clusters/prod/web.yaml': kustomization({ name: 'web', path: './web', spec: '  dependsOn: [{name: app}]\n' }),
      'web/namespace.yaml': '# synclint-ignore flux/job-ttl\napiVersion: v1\nkind: Namespace\nmetadata: {name: web}\n',
      'argocd/other.yaml': application({ repoURL: 'https://github.com/acme/other', path: 'other' }),
    }),
    options,
  );

const manyJobs = (count) =>
  lint({
    cwd: makeDirectory({
      'jobs.yaml': Array.from({ length: count }, (_, index) => job({ name: `j${index}` })).join('---\n'),
    }),
  });

describe.each(Object.keys(formats).filter((name) => name !== 'sarif'))('%s', (name) => {
  it('matches its snapshot', async () => {
    await expect(await print(name, await sample())).toMatchFileSnapshot(`snapshots/${name}.txt`);
  });
});

describe('text', () => {
  it('wraps to the terminal, and lists notes and gaps with --verbose', async () => {
    const text = await print('text', await sample({ verbose: true }), { columns: 80, verbose: true });
    expect(text.split('\n').filter((line) => line.length > 80)).toEqual([]);
    await expect(text).toMatchFileSnapshot('snapshots/text-verbose-80.txt');
  });

  it('differs in colour only by escapes', async () => {
    const result = await sample();
    const coloured = await print('text', result, { color: true });
    expect(coloured).toContain('\u001b[1m\u001b[31merror');
    expect(coloured.replace(/\p{Control}\[[\d;]*m/gu, '')).toBe(await print('text', result));
  });

  it('says so when there is nothing to lint', async () => {
    expect(await print('text', await lint({ cwd: makeDirectory({ 'a.txt': '' }) }))).toMatch(/^Found nothing to lint/);
  });

  it('counts many findings by rule', async () => {
    expect(await print('text', await manyJobs(200))).toContain(
      '\n 200  warning  k8s/job-ttl\n\n200 warnings in 200 objects.',
    );
  });

  it('underlines the right columns after wide characters, and cuts a long line', async () => {
    const line = `{apiVersion: batch/v1, kind: Job, metadata: {name: a, annotations: {a: ${'x'.repeat(300)}}}, spec: {日本: 1, ttlSecondsAfterFinished: 60}}`;
    const text = await print(
      'text',
      await lint({
        cwd: makeDirectory(),
        stdin: line,
        rules: { 'k8s/job-invalid': 'off', 'k8s/unknown-field': 'off', 'k8s/schema': 'off' },
      }),
      { columns: 120 },
    );
    const [quote, carets] = text.split('\n').filter((each) => each.includes('│'));
    expect(quote).toMatch(/^ 1│ ….*日本.*60}}$/);
    expect(carets.indexOf('^^')).toBe(quote.indexOf('60') + 2);
  });
});

describe('an error among warnings', () => {
  const mixed = async () => {
    const result = await manyJobs(13);
    return { ...result, findings: result.findings.with(6, { ...result.findings[6], level: 'error', rule: 'a/b' }) };
  };

  it('is the last finding of the text, and the last line of its tally', async () => {
    const text = await print('text', await mixed());
    expect(text.match(/^\w+(?=\[)/gm).at(-1)).toBe('error');
    expect(text).toContain('  12  warning  k8s/job-ttl\n   1  error    a/b\n');
  });

  it.each(['markdown', 'github', 'gitlab', 'junit'])('is the first in %s', async (name) => {
    expect(/a\/b|k8s\/job-ttl/.exec(await print(name, await mixed()))[0]).toBe('a/b');
  });
});

it.each(['text', 'markdown', 'github'])('explains each word of its own where %s first has it', async (name) => {
  const text = await print(name, await sample());
  expect(/.{0,2}\bunits?\b.{3}/i.exec(text)[0]).toBe('A unit is');
  expect(/\bgaps?\b.*/.exec(text)[0]).toContain('could not be seen');
  expect(text).not.toMatch(/in view|open input|passed over/i);
});

it('annotates ten findings of a level, and prints the rest as plain lines', async () => {
  const lines = (await print('github', await manyJobs(12))).split('\n');
  expect(lines.filter((line) => line.startsWith('::warning '))).toHaveLength(10);
  expect(lines.slice(10, 12)).toEqual([
    '2 more findings, past what GitHub annotates:',
    expect.stringMatching(/^warning\[k8s\/job-ttl\] jobs.yaml:/),
  ]);
});

it('fits Markdown in a job summary, and counts the rest', async () => {
  const result = await manyJobs(1);
  const text = await print('markdown', { ...result, findings: Array(10_000).fill(result.findings[0]) });
  expect(Buffer.byteLength(text)).toBeLessThan(2 ** 20);
  expect(text).toMatch(/[\d,]+ more findings did not fit/);
});

it('gives a clean run an empty Code Quality report and one passing case', async () => {
  const clean = await lint({ cwd: makeDirectory() });
  expect(await print('gitlab', clean)).toBe('[]\n');
  expect(await print('junit', clean)).toMatch(/tests="1" failures="0".*<testcase [^>]*\/>/s);
});

describe('text from the repository stays text', () => {
  const NAME = 'x\u001b[2J\u009b\u202e\n::error::a ##[group] </failure><img src=a> [b](http://c) |`@d` %0A';
  const FILE = '::set-output a,b ##[c] <d>&[e].yaml';
  const hostile = () =>
    lint({
      cwd: makeDirectory({
        [FILE]: `${job({ name: JSON.stringify(NAME), spec: '  ttlSecondsAfterFinished: 60 # ##[error] \u202e\n' })}`,
      }),
    });

  it.each(Object.keys(formats))('%s has no escape or runner command', async (name) => {
    const result = await hostile();
    expect(result.findings.some(({ message }) => message.includes(NAME))).toBe(true);
    for (const columns of [undefined, 20]) {
      const text = await print(name, result, { verbose: true, columns });
      expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Control}\u202e]|##\[/u);
      const commands = text.split('\n').filter((line) => /^\s*::/.test(line));
      expect(commands).toHaveLength(name === 'github' ? result.findings.length : 0);
    }
  });

  it('is escaped in annotations', async () => {
    expect(await print('github', await hostile())).toMatch(/^::\w+ file=%3A%3Aset-output a%2Cb [^,:]*,line=.*%250A/);
  });

  it.each(['junit', 'markdown'])('is no markup in %s', async (name) => {
    expect(await print(name, await hostile())).not.toMatch(
      name === 'junit' ? /<img|<d>|&\[/ : /<img|<d>|[^\\][[`]|@d|http:\/\/|\) \|\\/,
    );
  });

  it('survives whole in JSON', async () => {
    const result = await hostile();
    expect(JSON.parse(await print('json', result)).findings[0]).toEqual(JSON.parse(JSON.stringify(result.findings[0])));
  });
});
