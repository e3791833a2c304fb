import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeAtomically } from '../../src/host/atomic-write.ts';
import { makeDirectory } from '../support/repository.ts';

it('writes through a link, keeps the mode and leaves no other file', () => {
  const directory = makeDirectory({ file: 'old' });
  const [file, link] = ['file', 'link'].map((name) => join(directory, name));
  chmodSync(file, 0o750);
  symlinkSync(file, link);
  writeAtomically(link, 'new');
  expect(readFileSync(file, 'utf8')).toBe('new');
  expect(statSync(file).mode & 0o777).toBe(0o750);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(readdirSync(directory).sort()).toEqual(['file', 'link']);
});
