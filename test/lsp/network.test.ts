import { expect, it } from 'vitest';
import { startRepository } from '../fetch/servers.ts';
import { script, shop, withoutSettings } from '../fetch/support.ts';
import { runBuilt } from '../support/built.ts';
import { makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';
import { startEditor } from './client.ts';

withoutSettings();

async function editorOnRemoteChart(options) {
  const server = await startRepository([shop('1.0.0')]);
  const cwd = makeRepository(script(`helm upgrade --install a shop --repo ${server.url} --version 1.0.0`));
  const editor = await startEditor(cwd, options);
  const rendered = async () => (await editor.execute('synclint.render', editor.uriOf('deploy.sh'))).text;
  return { cwd, server, editor, rendered };
}

it('stays offline whatever the editor sends, since a repository can have set that', async () => {
  const settings = { fetch: true, synclint: { fetch: true } };
  const capabilities = { workspace: { configuration: true } };
  const { server, editor, rendered } = await editorOnRemoteChart({ initializationOptions: settings, capabilities });
  await editor.connection.sendNotification('workspace/didChangeConfiguration', { settings });
  editor.open('deploy.sh');
  await editor.checked('deploy.sh');
  expect(await rendered()).toContain('was not seen in full');
  expect([server.connections, editor.heard.requests]).toEqual([0, []]);
});

it.each([{ args: ['--fetch'] }, { env: { SYNCLINT_FETCH: '1' } }])('downloads once with %j', async (options) => {
  const { server, editor, rendered } = await editorOnRemoteChart(options);
  expect(await rendered()).toContain('got-a-shop-1.0.0-small');
  editor.replace('deploy.sh', 'install a', 'install b');
  expect(await rendered()).toContain('got-b-shop-1.0.0-small');
  expect(server.downloads()).toHaveLength(1);
});

it('marks the line of a chart that it has not seen, until a run with --fetch has downloaded it', async () => {
  const capabilities = { workspace: { inlayHint: { refreshSupport: true } } };
  const { cwd, editor, rendered } = await editorOnRemoteChart({ capabilities });
  const range = { start: { line: 0, character: 0 }, end: { line: 9, character: 0 } };
  const hints = () =>
    editor.connection.sendRequest('textDocument/inlayHint', {
      textDocument: { uri: editor.uriOf('deploy.sh') },
      range,
    });
  const position = editor.positionOf('deploy.sh', '1.0.0‸');
  expect(await hints()).toMatchObject([
    { position, label: 'not checked: needs --fetch', tooltip: expect.stringContaining('shop') },
  ]);
  await editor.until(() => editor.heard.requests.length).toBe(1);
  await synclint(cwd, ['--fetch']);
  await editor
    .until(() => editor.heard.requests.map(({ method }) => method))
    .toEqual(Array(2).fill('workspace/inlayHint/refresh'));
  expect(await hints()).toEqual([]);
  expect(await rendered()).toContain('got-a-shop-1.0.0-small');
});

it('refuses a wrong host at the start', () => {
  const { status, stderr } = runBuilt(makeRepository({}), ['lsp', '--fetch', '--fetch-hosts', 'a/b']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('a/b')]);
});
