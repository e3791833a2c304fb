import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parseTxtar } from '../../scripts/lib/txtar.mjs';
import { originId } from '../../src/model/origin.ts';
import { makeRepository } from '../support/repository.ts';
import { openWorkspace } from './support.ts';

const { files } = parseTxtar(readFileSync(`${import.meta.dirname}/every-line.txtar`, 'utf8'));

const REWRITES = [() => [], (line) => [line, line], (line) => [line.replace(/\w\b(?=\W*$)/, '7')]];

/** The result, and what no rule happens to report: each value of each object, and where it was written. */
async function allOf(workspace, overlay) {
  const snapshot = await workspace.snapshot({ overlay });
  const result = await workspace.lint(snapshot);
  const leavesOf = (object) => [...object.leaves()].map(([path, leaf]) => [path, leaf.value, originId(leaf.origin)]);
  const units = (await workspace.world(snapshot)).units();
  return JSON.stringify({ result, units: units.map(({ label, objects }) => [label, objects.map(leavesOf)]) }, null, 1);
}

it.each([...files.keys()])('lints as a new workspace does, after each edit of each line of %s', async (file) => {
  const cwd = makeRepository(files);
  const open = () => openWorkspace(cwd, { verbose: true, cache: false });
  const warm = await open();
  // The file is empty at first, so that each search for what it holds has once found nothing.
  await allOf(warm, new Map([[file, '']]));
  const original = await allOf(await open());
  expect(await allOf(warm)).toBe(original);
  expect(JSON.parse(original).result).toMatchObject({ internalErrors: [], summary: { units: 4 } });
  const lines = String(files.get(file)).trimEnd().split('\n');
  for (const [index, line] of lines.entries()) {
    for (const rewrite of REWRITES) {
      const overlay = new Map([[file, `${lines.toSpliced(index, 1, ...rewrite(line)).join('\n')}\n`]]);
      expect(await allOf(warm, overlay), `${line} as ${rewrite(line)}`).toBe(await allOf(await open(), overlay));
    }
    expect(await allOf(warm)).toBe(original);
  }
});
