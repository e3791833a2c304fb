import { expect, it } from 'vitest';
import { makeRepository } from '../support/repository.ts';
import { startEditor } from './client.ts';
import { fleet } from './support.ts';

const AFTER = 'clusters/prod/after.yaml';
const BASE = 'web/base/deployment.yaml';

it('leads to a definition in unsaved text, as a link if the editor takes one', async () => {
  const cwd = makeRepository(fleet());
  const capabilities = { textDocument: { definition: { linkSupport: true } } };
  const [plain, linking] = [await startEditor(cwd), await startEditor(cwd, { capabilities })];
  const uri = plain.uriOf('clusters/prod/web.yaml');
  plain.replace('clusters/prod/web.yaml', 'apiVersion', '# 😀\r\napiVersion');
  plain.open(AFTER, `\uFEFF${plain.textOf(AFTER).replaceAll('\n', '\r\n')}`);
  expect(await plain.ask('definition', AFTER, '- name: w‸eb')).toMatchObject([{ uri, range: { start: { line: 4 } } }]);
  expect(await linking.ask('definition', AFTER, '- name: w‸eb')).toMatchObject([
    { targetUri: uri, originSelectionRange: { start: linking.positionOf(AFTER, '- name: ‸web') } },
  ]);
});

it('completes a name in half-typed text', async () => {
  const editor = await startEditor(makeRepository(fleet()));
  editor.replace(AFTER, '- name: web', '- name: "w');
  const items = await editor.ask('completion', AFTER, '- name: "w‸');
  expect(items).toMatchObject([{ label: 'web', textEdit: { range: { end: editor.positionOf(AFTER, '"w‸') } } }]);
});

it("links a hover to the overriding line, and keeps the repository's text from becoming Markdown", async () => {
  const hostile = 'web/prod/[a](b)<i>.yaml';
  const cwd = makeRepository(
    fleet({
      'web/prod/kustomization.yaml': 'resources: [../base]\npatches: [{ path: "[a](b)<i>.yaml" }]\n',
      [hostile]: fleet()['web/prod/patch.yaml'].replace('3', '"`![x](http://y)"'),
    }),
  );
  const capabilities = { textDocument: { hover: { contentFormat: ['plaintext'] } } };
  const [rich, plain] = [await startEditor(cwd), await startEditor(cwd, { capabilities })];
  const { contents } = await rich.ask('hover', BASE, 'replicas');
  expect(contents.value).toMatch(/`` .?`!\[x\]\(http:\/\/y\).? ``|``"`!\[x\]\(http:\/\/y\)"``/);
  expect(contents.value).toMatch(/\[web\/prod\/\\\[a\\\]\(b\)\\<i>\.yaml:7\]\(file:[^()]+#L7\)/);
  expect((await plain.ask('hover', BASE, 'replicas')).contents).toEqual({
    kind: 'plaintext',
    value: expect.stringContaining(`${hostile}:7`),
  });
});
