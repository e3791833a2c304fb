import { expect, it } from 'vitest';
import { splice } from '../../src/base/span.ts';
import { ignoreEdit } from '../../src/editor/ignore.ts';
import { makeRepository } from '../support/repository.ts';
import { chart } from '../support/samples.ts';
import { openWorkspace } from '../workspace/support.ts';

/** The text with a comment for the finding at its `‸`. */
async function ignoring(file, marked) {
  const text = marked.replace('‸', '');
  const workspace = await openWorkspace(makeRepository({ ...chart('shop', {}), [file]: text }));
  const edit = ignoreEdit((await workspace.snapshot()).repository, file, marked.indexOf('‸'), 'a/b');
  return edit && splice(text, [edit]).replace('synclint-ignore a/b', 'IGNORE');
}

it.each([
  ['above a field', 'a.yaml', 'a:\n  - b: ‸c\n', 'a:\n  # IGNORE\n  - b: c\n'],
  ['inside a patch', 'a.yaml', '- patch: |\n    a:\n      b: ‸c\n', '- patch: |\n    a:\n      # IGNORE\n      b: c\n'],
  [
    'for the document, where it would change a text',
    'a.yaml',
    'a: 1\n---\nb: |\n  c\n  ‸d\n',
    'a: 1\n---\n# IGNORE\nb: |\n  c\n  d\n',
  ],
  ['for the document, inside a plain text of two lines', 'a.yaml', 'b: c\n  ‸d\n', '# IGNORE\nb: c\n  d\n'],
  ["in a workflow's script", '.github/workflows/a.yml', 'run: |\n  a\n  ‸helm\n', 'run: |\n  a\n  # IGNORE\n  helm\n'],
  [
    'above a continued command',
    'a.sh',
    'a\nhelm \\\r\n  x \\\n  ‸--wait\n',
    'a\n# IGNORE\nhelm \\\r\n  x \\\n  --wait\n',
  ],
  ['where make does not print it', 'Makefile', 'a:\n\t‸helm\n', 'a:\n# IGNORE\n\thelm\n'],
  ['in a template', 'shop/templates/a.yaml', 'a:\n  b: ‸c\n', 'a:\n  {{/* IGNORE */ -}}\n  b: c\n'],
  [
    'above an action that trims',
    'shop/templates/a.yaml',
    'a:\n  {{- ‸b }}\n',
    'a:\n  {{- /* IGNORE */ -}}\n  {{- b }}\n',
  ],
  ['nowhere inside an action', 'shop/templates/a.yaml', '{{ list\n  ‸b }}\n', undefined],
  ['nowhere in JSON', 'a.json', '{\n‸"a": 1}\n', undefined],
])('puts the comment %s', async (_, file, marked, expected) => {
  expect(await ignoring(file, marked)).toBe(expected);
});
