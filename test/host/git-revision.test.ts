import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { diskTree } from '../../src/host/disk-tree.ts';
import { UsageError } from '../../src/host/errors.ts';
import { openRevision } from '../../src/host/git-revision.ts';
import { PROGRAM_TIMEOUT } from '../support/tools.ts';

let scratch: string;
let root: string;

const git = (...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', '-c', 'commit.gpgSign=false', ...args], {
    cwd: root,
    stdio: 'pipe',
    timeout: PROGRAM_TIMEOUT,
  });

function write(files: Record<string, string>): void {
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    if (text.startsWith('-> ')) symlinkSync(text.slice(3), join(root, file));
    else writeFileSync(join(root, file), text);
  }
}

function commit(files: Record<string, string>): void {
  write(files);
  git('add', '-A');
  git('commit', '-m', 'change');
}

const open = (revision: string, directory = root) => openRevision(directory, revision, diskTree(directory));

beforeEach(() => {
  scratch = mkdtempSync(join(tmpdir(), 'synclint-'));
  root = join(scratch, 'origin');
  mkdirSync(root);
  git('init');
});

afterEach(() => rmSync(scratch, { recursive: true, force: true }));

test('gives files as they were, whatever has happened to them since', () => {
  const large = 'x'.repeat(2 * 1024 * 1024);
  commit({
    'a/edited.yaml': 'old\n',
    'a/same.yaml': 'same',
    'a b/deleted é.yaml': 'gone',
    'a.large': large,
    empty: '',
  });
  write({ 'a/edited.yaml': 'new\n', 'a/added.yaml': '', 'a.large': '', empty: 'full' });
  rmSync(join(root, 'a b'), { recursive: true });
  const { tree, files } = open('HEAD');
  expect(files).toEqual(['a b/deleted é.yaml', 'a.large', 'a/edited.yaml', 'a/same.yaml', 'empty']);
  expect(files.map((file) => tree.bytes(file).toString())).toEqual(['gone', large, 'old\n', 'same', '']);
  expect(tree.list('.')).toEqual(['a', 'a b', 'a.large', 'empty']);
  expect([tree.kind('a b'), tree.kind('a/added.yaml')]).toEqual(['directory', undefined]);
  expect(() => tree.bytes('a/added.yaml')).toThrow('no such file');
});

test('follows the links that stay inside', () => {
  commit({
    'base/a.yaml': 'a',
    'app/base': '-> ../base',
    'app/b.yaml': '-> base/a.yaml',
    out: '-> ../origin/base',
    absolute: `-> ${root}/base`,
    loop: '-> loop',
  });
  const { tree, files } = open('HEAD');
  expect(files).toEqual(['app/b.yaml', 'base/a.yaml']);
  expect(tree.list('.')).toEqual(['app', 'base']);
  expect(tree.list('app/base')).toEqual(['a.yaml']);
  expect(tree.realPath('app/b.yaml')).toBe('base/a.yaml');
  expect(tree.bytes('app/base/a.yaml').toString()).toBe('a');
});

test('a subdirectory is its own root', () => {
  commit({ 'other.yaml': '', 'fleet/a.yaml': 'old', 'fleet/up': '-> ../other.yaml' });
  write({ 'fleet/a.yaml': 'newer' });
  const { tree, files } = open('HEAD', join(root, 'fleet'));
  expect(files).toEqual(['a.yaml']);
  expect(tree.bytes('a.yaml').toString()).toBe('old');
});

test('leaves a stale index as it is', () => {
  commit({ 'a.yaml': 'a' });
  utimesSync(join(root, 'a.yaml'), 1, 1);
  const index = readFileSync(join(root, '.git/index'));
  expect(open('HEAD').tree.bytes('a.yaml').toString()).toBe('a');
  expect(readFileSync(join(root, '.git/index'))).toEqual(index);
});

test('HEAD before the first commit is empty', () => {
  write({ 'a.yaml': '' });
  expect(open('HEAD').files).toEqual([]);
});

test.each(['nowhere', '--all'])('the missing revision %s is a usage error', (revision) => {
  commit({ 'a.yaml': '' });
  expect(() => open(revision)).toThrow(UsageError);
});

function clone(option: string): string {
  commit({ 'a.yaml': 'old' });
  commit({ 'a.yaml': 'new' });
  git('config', 'uploadpack.allowFilter', 'true');
  git('clone', option, pathToFileURL(root).href, join(scratch, 'clone'));
  return join(scratch, 'clone');
}

test('a shallow clone is told how to get more history', () => {
  const directory = clone('--depth=1');
  expect(() => open('HEAD~1', directory)).toThrow(/fetch-depth.*GIT_DEPTH/);
});

test('a partial clone does not fetch what it lacks', () => {
  const { tree } = open('HEAD~1', clone('--filter=blob:none'));
  expect(() => tree.bytes('a.yaml')).toThrow(/lacks the content of a\.yaml/);
});

test('names the same dead links as the work tree', () => {
  commit({
    'a/file': 'text',
    'a/live': '-> file',
    'a/dead': '-> ../b/gone',
    'a/far': '-> dead',
    'a/loop': '-> loop',
    'a/outside': '-> ../../gone',
    linked: '-> a',
  });
  const dead = ['dead', 'far'].map((name) => ({ name, target: 'b/gone' }));
  for (const tree of [diskTree(root), open('HEAD').tree])
    expect(['a', 'linked', '.', 'absent'].map(tree.deadLinks)).toEqual([dead, dead, [], []]);
});
