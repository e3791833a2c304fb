import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { makeRepository } from '../support/repository.ts';
import { fluxApp } from '../support/samples.ts';
import { startEditor } from './client.ts';
import { deployment, fleet } from './support.ts';

const BASE = 'web/base/deployment.yaml';

describe('quick fixes', () => {
  it('mend a typo that was typed just now, and leave the file on disk alone', async () => {
    const cwd = makeRepository(fleet());
    const editor = await startEditor(cwd);
    editor.replace(BASE, 'containers:', 'nodeSelectr: {}\n      containers:');
    const actions = await editor.actions(BASE, editor.positionOf(BASE, 'nodeSelectr'));
    expect(actions).toMatchObject([
      {
        title: expect.stringMatching(/^Fix: .*nodeSelector/),
        isPreferred: true,
        diagnostics: [{ code: 'k8s/unknown-field' }],
      },
      { title: 'Ignore k8s/unknown-field here', kind: 'quickfix' },
    ]);
    expect(await editor.actions(BASE, editor.positionOf(BASE, 'replicas'))).toEqual([]);
    editor.apply(actions[0].edit);
    await editor.checked(BASE);
    expect(editor.briefly()).toEqual([]);
    expect(readFileSync(`${cwd}/${BASE}`, 'utf8')).toBe(deployment());
  });

  it('say when they are unsafe, and an ignore keeps the line ends', async () => {
    const JOB = 'app/job.yaml';
    const editor = await startEditor(makeRepository(fluxApp()));
    editor.open(JOB, editor.textOf(JOB).replaceAll('\n', '\r\n'));
    const [fix, ignore] = await editor.actions(JOB, editor.positionOf(JOB, 'ttlSeconds'));
    expect(fix).toMatchObject({ title: expect.stringMatching(/^Unsafe fix: /), isPreferred: false });
    editor.apply(ignore.edit);
    await editor.checked(JOB);
    expect(editor.textOf(JOB)).toContain('spec:\r\n  # synclint-ignore flux/job-ttl\r\n  ttlSeconds');
    expect(editor.briefly()).toEqual([]);
  });
});

describe('the rendered objects', () => {
  const namesIn = ({ text }) => [...text.matchAll(/^kind: (\w+)/gm)].map(([, kind]) => kind);
  const files = fleet({
    'web/base/kustomization.yaml': 'resources: [deployment.yaml, account.yaml]\n',
    'web/base/account.yaml': 'apiVersion: v1\nkind: ServiceAccount\nmetadata: { name: web, namespace: default }\n',
    'notes.yaml': 'a: b\n',
  });

  it('are those that a file writes to, or all that it builds or declares', async () => {
    const editor = await startEditor(makeRepository(files));
    const render = (file) => editor.execute('synclint.render', editor.uriOf(file));
    editor.replace('web/prod/patch.yaml', '3', '7');
    expect((await render(BASE)).text).toMatch(/^---\n# Kustomization flux-system\/web in .*replicas: 7/s);
    expect(namesIn(await render(BASE))).toEqual(['Deployment']);
    expect(namesIn(await render('web/prod/patch.yaml'))).toEqual(['Deployment']);
    expect(namesIn(await render('web/prod/kustomization.yaml')).sort()).toEqual(['Deployment', 'ServiceAccount']);
    expect(namesIn(await render('clusters/prod/after.yaml'))).toEqual(['ConfigMap']);
    expect((await render('notes.yaml')).text).toBe('# Nothing that is deployed reads this file.\n');
    editor.replace('web/prod/patch.yaml', 'name: web', 'name: other');
    expect((await render(BASE)).text).toMatch(/^# Kustomization flux-system\/web does not build: /);
    await expect(editor.execute('synclint.render')).rejects.toThrow('the URI of a file');
  });

  it('are opened by a code action, in a file that goes when the server does', async () => {
    const editor = await startEditor(makeRepository(files));
    const [{ command }] = await editor.actions(BASE, { line: 0, character: 0 }, ['source']);
    await editor.execute(command.command, ...command.arguments);
    const { params } = editor.heard.requests.find(({ method }) => method === 'window/showDocument');
    expect(readFileSync(new URL(params.uri), 'utf8')).toContain('replicas: 3');
    editor.server.stdin.end();
    await editor.exited;
    expect(() => readFileSync(new URL(params.uri))).toThrow('ENOENT');
  });
});
