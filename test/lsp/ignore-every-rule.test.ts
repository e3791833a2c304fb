import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { ruleIds } from '../../scripts/lib/pages.mjs';
import { quickFixesAt } from '../../src/lsp/code-actions.ts';
import { Documents } from '../../src/lsp/documents.ts';
import { Places, rangeOf, Uris } from '../../src/lsp/places.ts';
import { fixturesIn, ROOT } from '../support/fixture.ts';
import { makeRepository } from '../support/repository.ts';
import { openWorkspace } from '../workspace/support.ts';

const WITHOUT_IGNORE = ['input/unreadable', 'input/unused-ignore', 'flux/sops-invalid'];

const fixtures = ruleIds(ROOT)
  .flatMap(fixturesIn)
  .filter(({ name, args, stdin }) => name.endsWith('/wrong') && !args.length && !stdin)
  .filter(({ name }) => !WITHOUT_IGNORE.some((rule) => name.startsWith(`${rule}/`)));

it.each(fixtures)('hides the findings of $name, and changes nothing that is deployed', async ({ name, files }) => {
  const cwd = makeRepository(files);
  const workspace = await openWorkspace(cwd);
  const snapshot = await workspace.snapshot();
  const result = await workspace.lint(snapshot);
  const places = new Places(new Uris(new Documents(), { path: cwd, known: cwd }, cwd), snapshot);
  const deployed = async (each) =>
    (await workspace.world(each)).units().flatMap((unit) => unit.objects.map(({ value }) => value));
  const edited = ({ changes }) =>
    Object.entries(changes).map(([uri, edits]) => {
      const file = relative(cwd, fileURLToPath(uri));
      const document = TextDocument.create('', '', 0, snapshot.repository.textOf(file));
      return [file, Buffer.from(TextDocument.applyEdits(document, edits))];
    });
  expect(result.findings).not.toEqual([]);
  for (const { rule, location, fingerprint } of result.findings) {
    const lines = rangeOf([location.line - 1, 0], [location.line - 1, 0]);
    const actions = quickFixesAt(join(cwd, location.file), lines, result, places);
    const ignore = actions.find(({ title }) => title.startsWith(`Ignore ${rule} `));
    const after = snapshot.with(new Map(edited(ignore.edit)));
    const { findings } = await workspace.lint(after);
    const others = result.findings.map((each) => each.fingerprint).filter((each) => each !== fingerprint);
    expect(
      findings.filter((each) => !others.includes(each.fingerprint)),
      ignore.title,
    ).toEqual([]);
    // What a template leaves to chance differs between renders.
    if (!name.includes('unstable')) expect(await deployed(after)).toEqual(await deployed(snapshot));
  }
});
