import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runBuilt } from '../support/built.ts';
import { makeDirectory, makeRepository } from '../support/repository.ts';
import { fluxApp } from '../support/samples.ts';

/** A word from the protocol's library, and one from the watcher's. */
const MARKS = ['textDocument/didOpen', 'unlinkDir'];

/** V8's coverage report lists every file that a run has loaded. */
function marksLoadedBy(...args) {
  const reports = makeDirectory();
  runBuilt(makeRepository(fluxApp()), args, { env: { NODE_V8_COVERAGE: reports } });
  const code = readdirSync(reports)
    .flatMap((name) => JSON.parse(readFileSync(join(reports, name), 'utf8')).result)
    .filter(({ url }) => url.startsWith('file:'))
    .map(({ url }) => readFileSync(new URL(url), 'utf8'));
  return MARKS.filter((mark) => code.some((text) => text.includes(mark)));
}

it('loads neither the server nor the watcher for a lint, which a hook pays for on every commit', () => {
  expect(marksLoadedBy()).toEqual([]);
  expect(marksLoadedBy('lsp')).toEqual(MARKS);
});
