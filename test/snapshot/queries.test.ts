import { expect, it, vi } from 'vitest';
import { memoryTree } from '../../src/host/tree.ts';
import { Failure } from '../../src/model/rendered.ts';
import { Contents } from '../../src/snapshot/content.ts';
import { Files } from '../../src/snapshot/files.ts';
import { Queries, QueryCache } from '../../src/snapshot/queries.ts';
import { Repository } from '../../src/snapshot/repository.ts';

function repositoryOf(cache, files, more = {}) {
  const tree = memoryTree(new Map(Object.entries(files).map(([file, text]) => [file, Buffer.from(text)])));
  const checkout = { tree, files: Object.keys(files).sort(), ...more };
  return new Repository(new Queries(new Files(checkout, new Contents(tree, cache.contents)), cache));
}

const FILES = { 'a/one.yaml': 'x: 1', 'b/two.yaml': 'y: 2' };

it.each([
  ['a file', (read) => read.text('a/one.yaml'), { 'a/one.yaml': 'x: 3' }],
  ['a listing', (read) => read.tree.list('a'), { 'a/new.yaml': '' }],
  ['an absent path', (read) => read.kind('c'), { 'c/new.yaml': '' }],
  ['an absent file', (read) => read.textOf('c.yaml'), { 'c.yaml': '' }],
  ['a search', (read) => read.mentioning('x:'), { 'b/two.yaml': 'x: 2' }],
  ['another query', (read) => read.documents('a/one.yaml', 'kubectl')[0].value, { 'a/one.yaml': 'x: 3' }],
  ['a source', (read) => read.source('https://example.com/r'), {}, { sources: new Map([['example.com/r.git', 'b']]) }],
])('runs a query that read %s again only when that changes', (_, read, change, more) => {
  const cache = new QueryCache();
  const compute = vi.fn(read);
  const first = repositoryOf(cache, FILES).query('q', compute);
  expect(repositoryOf(cache, { ...FILES, 'b/two.yaml': 'y: 9' }).query('q', compute)).toBe(first);
  expect(compute).toHaveBeenCalledTimes(1);
  expect(repositoryOf(cache, { ...FILES, ...change }, more).query('q', compute)).not.toEqual(first);
});

it('keeps a failure, and not a rejected promise', async () => {
  const cache = new QueryCache();
  const failing = vi.fn((read) => read.text('missing'));
  const rejecting = vi.fn(() => Promise.reject(new Error('cut short')));
  for (const repository of [repositoryOf(cache, FILES), repositoryOf(cache, FILES)]) {
    expect(() => repository.query('failing', failing)).toThrow(Failure);
    await expect(repository.query('rejecting', rejecting)).rejects.toThrow('cut short');
  }
  expect([failing.mock.calls.length, rejecting.mock.calls.length]).toEqual([1, 2]);
});

it('refuses a read after the query has ended, which could not be recorded', () => {
  const late = repositoryOf(new QueryCache(), FILES).query('q', (read) => () => read.text('a/one.yaml'));
  expect(late).toThrow('after it had given its result');
});

it('parses equal bytes once, and gives each file its own origin', () => {
  const repository = repositoryOf(new QueryCache(), { a: 'x: 1', b: 'x: 1' });
  const [[a], [b]] = ['a', 'b'].map((file) => repository.documents(file, 'kubectl'));
  expect(b.value).toBe(a.value);
  expect([a.origin.file, b.origin.file]).toEqual(['a', 'b']);
});

it('drops what the last builds have not used, and keeps what they have', () => {
  const cache = new QueryCache();
  cache.memory.get('download', () => 'old');
  for (let edit = 0; edit < 250; edit++) {
    const repository = repositoryOf(cache, { ...FILES, 'b/two.yaml': `y: ${edit}` });
    repository.query('steady', (read) => read.documents('a/one.yaml', 'kustomize'));
    repository.query('edited', (read) => read.text('b/two.yaml'));
    cache.endBuild();
  }
  const counts = ['steady', 'kustomize documents a/one.yaml', 'edited'].map((key) => cache.runsOf(key).length);
  // The last four builds keep theirs, and so do the two that are spared in case a half-typed file hid them.
  expect(counts).toEqual([1, 1, 6]);
  expect(cache.memory.get('download', () => 'new')).toBe('new');
});
