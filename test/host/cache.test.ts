import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { diskCache } from '../../src/host/cache.ts';
import { makeDirectory } from '../support/repository.ts';

/** A cache with one entry and one file of the user's, both that many days old. */
function aged(days) {
  const directory = makeDirectory({});
  diskCache(directory).set('old', 'kept');
  writeFileSync(join(directory, 'notes.txt'), 'mine');
  const time = Date.now() / 1000 - days * 86_400;
  for (const name of readdirSync(directory)) utimesSync(join(directory, name), time, time);
  return directory;
}

describe('old cache entries', () => {
  it.each([
    [31, 30, undefined],
    [29, 30, 'kept'],
    [400, undefined, 'kept'],
  ])('of %i days, where %s are kept, give %s after a write', (days, keptDays, value) => {
    const directory = aged(days);
    const cache = diskCache(directory, keptDays);
    expect(cache.get('old')?.toString()).toBe('kept');
    cache.set('new', 'fresh');
    expect([cache.get('old')?.toString(), cache.get('new')?.toString()]).toEqual([value, 'fresh']);
    expect(readdirSync(directory)).toContain('notes.txt');
  });
});
