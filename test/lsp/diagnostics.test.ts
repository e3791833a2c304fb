import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { runBuilt } from '../support/built.ts';
import { makeRepository } from '../support/repository.ts';
import { fluxApp, job, kustomization } from '../support/samples.ts';
import { startEditor } from './client.ts';
import { deployment, fleet } from './support.ts';

const BASE = 'web/base/deployment.yaml';

const underlined = (editor, { file, range }) => TextDocument.create('', '', 0, editor.textOf(file)).getText(range);

it('publishes the findings of files that are not open, with a link to the rule', async () => {
  const editor = await startEditor(makeRepository(fluxApp()));
  await editor.comesTo(['flux/job-ttl app/job.yaml:7']);
  const [diagnostic] = editor.diagnostics();
  expect(diagnostic).toMatchObject({ source: 'synclint', severity: 2 });
  expect(diagnostic.message).toMatch(/\nin Kustomization flux-system\/app\nfix: /);
  expect(underlined(editor, diagnostic)).toBe('60');
  expect(readFileSync(new URL(diagnostic.codeDescription.href), 'utf8')).toContain('# A Job that deletes itself');
  await editor.until(() => editor.heard.log.join()).toContain('1 warning in 1 object. Units: 1 of 1 checked.');
});

it('shows progress until the first diagnostics are there', async () => {
  const editor = await startEditor(makeRepository(fluxApp()), { capabilities: { window: { workDoneProgress: true } } });
  const steps = [];
  editor.connection.onUnhandledProgress(({ value }) => steps.push([value.kind, editor.briefly().length]));
  await editor.until(() => steps.at(-1)).toEqual(['end', 1]);
  expect(steps[0][0]).toBe('begin');
});

it('links to the published pages if their address is known', async () => {
  const editor = await startEditor(makeRepository(fluxApp()), { env: { SYNCLINT_DOCS_URL: 'https://example.com/d' } });
  await editor
    .until(() => editor.diagnostics()[0]?.codeDescription.href)
    .toBe('https://example.com/d/rules/flux/job-ttl.md');
});

it('marks another file that unsaved text breaks, until that text is thrown away', async () => {
  const editor = await startEditor(makeRepository(fleet()));
  editor.replace(BASE, 'name: web', 'name: shop');
  await editor.checked(BASE);
  const [diagnostic, ...others] = editor.diagnostics();
  expect([diagnostic.code, diagnostic.file, others]).toEqual(['input/build-failed', 'web/prod/patch.yaml', []]);
  expect(diagnostic.relatedInformation.map(({ location }) => editor.fileOf(location.uri))).toContain(
    'clusters/prod/web.yaml',
  );
  editor.close(BASE);
  await editor.comesTo([]);
});

it('lints a file that has never been saved', async () => {
  const cwd = makeRepository(fleet());
  const editor = await startEditor(cwd);
  editor.open('after/new/job.yaml', job());
  await editor.checked('after/new/job.yaml');
  expect(editor.briefly()).toContain('flux/job-ttl after/new/job.yaml:7');
  expect(existsSync(join(cwd, 'after/new'))).toBe(false);
});

it('follows the configuration, ignores and baseline of the command', async () => {
  const jobs = ['old', 'ignored', 'new'].map((name) => [`app/${name}.yaml`, job({ name })]);
  const config = 'rules: { flux/job-ttl: error }\nignore: [{ rule: flux/job-ttl, object: Job/ignored }]\n';
  const cwd = makeRepository({
    'clusters/prod/app.yaml': kustomization(),
    '.synclint.yaml': config,
    ...Object.fromEntries(jobs),
  });
  expect(runBuilt(cwd, ['--update-baseline', 'app/old.yaml']).status).toBe(0);
  const editor = await startEditor(cwd);
  await editor.comesTo(['flux/job-ttl app/new.yaml:7']);
  expect(editor.diagnostics()[0].severity).toBe(1);
});

it.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['bare CRs', (text) => text.replaceAll('\n', '\r')],
  ['one bare CR', (text) => `# a\r# b\n${text}`],
  ['a byte-order mark', (text) => `\uFEFF${text}`],
  [
    'a byte-order mark and one line',
    () =>
      '\uFEFF{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: default, labls: {}}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: "a:1"}]}}}}',
  ],
])('underlines and mends the right text, with %s and characters of two code units', async (_, spell) => {
  const metadata = 'metadata: { annotations: { a: "😀é日本" }, name: web, namespace: default, labls: {} }\n';
  const text = spell(deployment().replace(/metadata:\n.*\n.*\n/, metadata));
  const editor = await startEditor(makeRepository(fleet()));
  editor.open(BASE, text);
  await editor.checked(BASE);
  expect(editor.diagnostics().map((each) => underlined(editor, each))).toEqual(['labls']);
  const [fix] = await editor.actions(BASE, editor.positionOf(BASE, 'labls'));
  editor.apply(fix.edit);
  expect(editor.textOf(BASE)).toBe(text.replace('labls', 'labels'));
});

it('marks what it could not see only with --verbose', async () => {
  const cwd = makeRepository(
    fleet({ 'after/kustomization.yaml': 'resources:\n  - settings.yaml\n  - https://example.com/a.yaml\n' }),
  );
  const [plain, verbose] = [await startEditor(cwd), await startEditor(cwd, { args: ['--verbose', '--stdio'] })];
  await verbose.comesTo(['gap after/kustomization.yaml:3']);
  await plain.until(() => plain.heard.log.join()).toContain('1 needs --fetch');
  expect(plain.briefly()).toEqual([]);
});

it('ends with status 0 after a shutdown, and with 1 when the editor goes away', async () => {
  const cwd = makeRepository(fluxApp());
  const [polite, rude] = [await startEditor(cwd), await startEditor(cwd)];
  await polite.connection.sendRequest('shutdown');
  await polite.connection.sendNotification('exit');
  rude.server.stdin.end();
  expect([(await polite.exited)[0], (await rude.exited)[0]]).toEqual([0, 1]);
  expect(polite.heard.stderr + rude.heard.stderr).toBe('');
});
