import { cpSync, lstatSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseTxtar } from '../../scripts/lib/txtar.mjs';
import { lint } from '../../src/index.ts';
import { ROOT } from '../support/fixture.ts';
import { makeRepository, writeFiles } from '../support/repository.ts';
import { lintNow, openWorkspace } from './support.ts';

const seed = Number(process.env.FUZZ_SEED ?? 1);
const scale = Number(process.env.FUZZ_SCALE ?? 1);

const FIXTURES = readdirSync(join(ROOT, 'fixtures'), { recursive: true })
  .filter((file) => file.endsWith('.txtar'))
  .sort();

const pick = (list, index) => list[index % list.length];

const entriesIn = (cwd) =>
  readdirSync(cwd, { recursive: true, withFileTypes: true })
    .map((entry) => ({ path: relative(cwd, join(entry.parentPath, entry.name)), isFile: entry.isFile() }))
    .filter(({ path }) => !/^\.git(\/|$)/.test(path))
    .sort((a, b) => (a.path < b.path ? -1 : 1));

const changeLines = (change) => (bytes, at) => {
  const lines = bytes.toString('latin1').split('\n');
  return Buffer.from(lines.toSpliced(at % lines.length, 1, ...change(pick(lines, at))).join('\n'), 'latin1');
};

/** Each gives the new bytes of a file. Most leave it readable, so that the build after it still has work to do. */
const REWRITES = {
  'add a line above': (bytes) => Buffer.concat([Buffer.from('# moved\n'), bytes]),
  'change a value': changeLines((line) => [line.replace(/\w\b(?=\W*$)/, '7')]),
  'delete a line': changeLines(() => []),
  'repeat a line': changeLines((line) => [line, line]),
  'change a byte': (bytes, at) => Buffer.from(bytes.map((byte, index) => (index === at % bytes.length ? 0xe9 : byte))),
  'save as UTF-16': (bytes) => Buffer.from(`\uFEFF${bytes}`, 'utf16le'),
};

/** Each changes the names in the tree, and gives the paths that it touched. */
const MOVES = {
  delete(cwd, path) {
    rmSync(join(cwd, path), { recursive: true });
    return [path];
  },
  rename(cwd, path, name) {
    renameSync(join(cwd, path), join(cwd, name));
    return [path, name];
  },
  copy(cwd, path, name) {
    cpSync(join(cwd, path), join(cwd, name), { recursive: true, verbatimSymlinks: true });
    return [name];
  },
  'replace with a link'(cwd, path, name) {
    MOVES.rename(cwd, path, name);
    symlinkSync(relative(dirname(path), name), join(cwd, path));
    return [path, name];
  },
};

const edit = fc.record({
  kind: fc.constantFrom(...Object.keys(REWRITES), ...Object.keys(MOVES), 'undo', 'undo'),
  target: fc.nat(1000),
  at: fc.nat(10_000),
  isUnsaved: fc.boolean(),
});

const runs = fc.sample(
  fc.record({
    fixture: fc.noBias(fc.constantFrom(...FIXTURES)),
    withBase: fc.boolean(),
    edits: fc.array(fc.noBias(edit), { minLength: 6, maxLength: 6 }),
  }),
  { seed, numRuns: 40 * scale },
);

/** An unsaved edit is first linted as an overlay, and then saved so that a cold lint can see it. */
async function applyAndLint(cwd, workspace, original, { kind, target, at, isUnsaved }, lintWarm) {
  const entries = entriesIn(cwd).filter(({ isFile }) => isFile || kind in MOVES);
  const path = pick(entries, target)?.path;
  if (kind === 'undo' || !path) {
    for (const name of readdirSync(cwd)) if (name !== '.git') rmSync(join(cwd, name), { recursive: true });
    writeFiles(cwd, original);
    workspace.changed([...entriesIn(cwd), ...entries].map((entry) => entry.path).concat(target % 2 ? '.' : []));
    return lintWarm();
  }
  if (kind in MOVES) {
    const name = join(dirname(path), `new-${at}${lstatSync(join(cwd, path)).isDirectory() ? '' : '.yaml'}`);
    workspace.changed(MOVES[kind](cwd, path, name));
    return lintWarm();
  }
  const overlay = new Map([[path, REWRITES[kind](readFileSync(join(cwd, path)), at)]]);
  // Settings count once they are saved.
  const unsaved = isUnsaved && !/\.(synclint|gitignore)/.test(path) && (await lintWarm({ overlay }));
  writeFiles(cwd, overlay);
  workspace.changed([path]);
  return unsaved || lintWarm();
}

const outcomeOf = (linting) => linting.catch((error) => ({ error: error.message }));

it.each(runs)('gives a warm lint the result of a cold one, after random edits to $fixture', async (run) => {
  const cwd = makeRepository(parseTxtar(readFileSync(join(ROOT, 'fixtures', run.fixture), 'utf8')).files);
  const files = entriesIn(cwd).filter(({ isFile }) => isFile);
  const original = new Map(files.map(({ path }) => [path, readFileSync(join(cwd, path))]));
  const at = run.withBase ? 'HEAD' : undefined;
  const workspace = await openWorkspace(cwd, { verbose: true });
  const lintWarm = async (request) => lintNow(workspace, request, { base: at && (await workspace.snapshot({ at })) });
  await lintWarm();
  for (const [index, each] of run.edits.entries()) {
    const warm = await applyAndLint(cwd, workspace, original, each, (request) => outcomeOf(lintWarm(request)));
    const cold = await outcomeOf(lint({ cwd, base: at, verbose: true }));
    expect(warm, JSON.stringify(run.edits.slice(0, index + 1))).toEqual(cold);
    expect(cold.internalErrors ?? []).toEqual([]);
  }
});
