import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { dump, load } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { lint } from '../../src/index.ts';
import { makeDirectory } from '../support/repository.ts';
import { briefly, lintFiles } from '../support/run.ts';
import { application, chart, fluxApp, job, kustomization } from '../support/samples.ts';

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const unmarked = (text) => Buffer.from(text, 'utf16le');
const indented = (text) => text.replace(/^(?=.)/gm, '  ');
const OTHER = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: other\n  namespace: default\n';

/** Each rewrites a manifest without changing what it says. */
const FORMS = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'bare CR': (text) => text.replaceAll('\n', '\r'),
  'a byte-order mark': (text) => `\uFEFF${text}`,
  'a byte-order mark in a later document': (text) => `${OTHER}---\n\uFEFF${text}`,
  'UTF-16': utf16,
  'UTF-16, big end first': (text) => utf16(text).swap16(),
  'no last line end': (text) => text.trimEnd(),
  'trailing blanks': (text) => text.replaceAll('\n', '  \n'),
  'a tab after the colon': (text) => text.replaceAll(': ', ':\t'),
  'empty documents': (text) => `---\n---\n# nothing\n---\n${text}---\n\n---\n`,
  'comments on separators': (text) => `--- # one\n${OTHER}---#two\n${text}`,
  'document ends': (text) => `${OTHER}...\n# between\n---\n${text}...\n`,
  comments: (text) => `# head\n${text.replaceAll('\n', ' # a: b\n# kind: Pod\n')}`,
  'non-ASCII text': (text) => `# Grüße 🙂 日本語\n${text}`,
  'an indented document': indented,
  'flow style': (text) => dump(load(text), { flowLevel: 0 }),
  JSON: (text) => JSON.stringify(load(text), undefined, '\t'),
  'minified JSON': (text) => JSON.stringify(load(text)),
  'a List': (text) => `apiVersion: v1\nkind: List\nitems:\n-${indented(text).slice(1)}`,
  'a merge key': (text) => text.replace(/^ {2}(ttl.*|interval.*|project.*)/m, '  <<: &shared { $1 }'),
  'a quoted value that runs on without indent': (text) =>
    text.replace('metadata:\n', 'metadata:\n  annotations:\n    note: "one\ntwo"\n'),
};

/** Where `needle` starts in the text as an editor shows it. */
function positionOf(content, needle) {
  const text = Buffer.isBuffer(content)
    ? new TextDecoder(content[0] === 0xff ? 'utf-16le' : 'utf-16be').decode(content)
    : content;
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  const line = lines.findIndex((each) => each.includes(needle));
  return { line: line + 1, column: lines[line].indexOf(needle) + 1 };
}

const DEPLOYED = {
  'flux/job-ttl': { 'clusters/app.yaml': kustomization() },
  'argo/job-ttl': { 'clusters/app.yaml': application() },
  'k8s/job-ttl': {},
};

describe.each(Object.entries(DEPLOYED))('%s', (rule, files) => {
  it.each(Object.entries(FORMS))('is at its line and column with %s', async (_, form) => {
    const content = form(job());
    const { findings } = await lint({ cwd: makeDirectory({ ...files, 'app/job.yaml': content }) });
    expect(findings).toMatchObject([{ rule, location: { file: 'app/job.yaml', ...positionOf(content, '60') } }]);
  });

  it.each(['app/job.yml', 'app/my job (2).yaml', 'app/größe.yaml'])('is found in %s', async (file) => {
    const { findings } = await lintFiles({ ...files, [file]: job() });
    expect(findings).toMatchObject([{ rule, location: { file, line: 7 } }]);
  });

  it('is reported at the file that a link leads to, unless Flux leaves the link out', async () => {
    const cwd = makeDirectory({ ...files, 'shared/job.yaml': job() });
    mkdirSync(join(cwd, 'app'));
    symlinkSync('../shared/job.yaml', join(cwd, 'app/job.yaml'));
    const findings = rule.startsWith('flux/') ? [] : [{ rule, location: { file: 'shared/job.yaml', line: 7 } }];
    expect((await lint({ cwd })).findings).toMatchObject(findings);
  });
});

describe.each([
  ['a Kustomization', kustomization(), 'flux/job-ttl'],
  ['an Application', application(), 'argo/job-ttl'],
])('%s', (_, declaration, rule) => {
  it.each(Object.entries(FORMS))('is found with %s', async (name, form) => {
    const file = name.includes('JSON') ? 'clusters/app.json' : 'clusters/app.yaml';
    const { findings } = await lint({ cwd: makeDirectory({ [file]: form(declaration), 'app/job.yaml': job() }) });
    expect(findings.map((finding) => finding.rule)).toEqual([rule]);
  });
});

describe('a chart', () => {
  const template = job({ spec: '  ttlSecondsAfterFinished: {{ .Values.ttl }}\n' });
  const names = ['CRLF', 'a byte-order mark', 'UTF-16', 'comments', 'non-ASCII text'];

  it.each(names)('has its template and values lines with %s', async (name) => {
    const [values, written] = [FORMS[name]('other: 1\nttl: 60\n'), FORMS[name === 'UTF-16' ? 'CRLF' : name](template)];
    const files = chart('app', { 'values.yaml': values, 'templates/job.yaml': written });
    files['app/Chart.yaml'] = FORMS[name](files['app/Chart.yaml']);
    expect((await lint({ cwd: makeDirectory(files) })).findings).toMatchObject([
      {
        rule: 'helm/job-ttl',
        location: { line: positionOf(written, 'ttlSeconds').line },
        related: [{ file: 'app/values.yaml', ...positionOf(values, '60') }],
      },
    ]);
  });
});

it('reads a stream of JSON objects, as jq prints it', async () => {
  const stdin = [OTHER, job()].map((text) => `${JSON.stringify(load(text), undefined, 2)}\n`).join('');
  const { findings } = await lint({ cwd: makeDirectory(), stdin });
  expect(findings).toMatchObject([{ rule: 'k8s/job-ttl', location: positionOf(stdin, '60') }]);
});

it('keeps bare CRs when it fixes a file', async () => {
  const cwd = makeDirectory(fluxApp({ 'app/job.yaml': FORMS['bare CR'](job()) }));
  await lint({ cwd, fix: 'unsafe' });
  expect(readFileSync(join(cwd, 'app/job.yaml'), 'utf8')).toMatch(/^(?!.*ttl)[^\n]*\r$/s);
});

it.each(['a byte-order mark', 'UTF-16', 'UTF-16, big end first'])('keeps %s when it fixes a file', async (name) => {
  const metadata = '  # Grüße 🙂\n  annotations: {kustomize.toolkit.fluxcd.io/force: enabled}\n';
  const cwd = makeDirectory(fluxApp({ 'app/job.yaml': FORMS[name](job({ metadata })) }));
  await lint({ cwd, fix: 'unsafe' });
  expect(readFileSync(join(cwd, 'app/job.yaml'))).toEqual(Buffer.from(FORMS[name](job({ metadata, spec: '' }))));
});

it.each([
  ['a root', { 'clusters/app.yaml': unmarked(kustomization()) }, 'clusters/app.yaml'],
  ["a file in Argo CD's directory", { 'a.yaml': application(), 'app/job.yaml': unmarked(job()) }, 'app/job.yaml'],
])('says that it passed over %s in UTF-16 without a mark', async (_, files, file) => {
  const { gaps } = await lintFiles(files);
  expect(gaps).toMatchObject([{ file, reason: expect.stringContaining('UTF-16 without a byte-order mark') }]);
});

describe('what kustomize takes and stricter parsers do not', () => {
  it.each([`"it\\'s"`, '|#comment\n      text', '[-, a]'])('%j', async (value) => {
    const text = job({ metadata: `  finalizers:\n    - ${value}\n` });
    const { findings } = await lint({ cwd: makeDirectory(fluxApp({ 'app/job.yaml': text })) });
    // None of these is a valid finalizer, which draws a finding of its own.
    expect(findings).toMatchObject([
      { location: { line: 7 } },
      { rule: 'flux/job-ttl', location: positionOf(text, '60') },
    ]);
  });
});

describe('what kustomize refuses', () => {
  it.each([
    ['indented with a tab', 4, job().replace('  name', '\tname')],
    ['block starts with a tab', 2, `note: |\n  \ttext\n${job()}`],
    ['starts with a tab', 5, job().replace('  namespace', '\t\n  namespace')],
    ['no-break', 1, job().replace(': ', ':\u00a0')],
    ['code fence', 1, `\`\`\`yaml\n${job()}\`\`\`\n`],
    ['merge conflict', 6, job({ metadata: '<<<<<<< HEAD\n=======\n>>>>>>> main\n' })],
    ['has no key', 3, `note: |\n  text\nmore text\n  and\n  more\n${job()}`],
    ['has no key', 5, job().replace('  namespace', '  labels\n  namespace')],
    ['%YAML', 1, `%YAML 1.1\n---\n${job()}`],
    ['not UTF-8', 2, Buffer.from(`---\n# café\n${job()}`, 'latin1')],
    ['UTF-16 without a byte-order mark', 1, unmarked(job())],
    ['control character', 14, `${job()}\x1a`],
  ])('says "%s" at its line', async (cause, line, content) => {
    const result = await lint({ cwd: makeDirectory(fluxApp({ 'app/job.yaml': content })) });
    expect(briefly(result)).toEqual([`error input/unreadable app/job.yaml:${line}`]);
    expect(result.findings[0].message).toContain(cause);
  });
});
