import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { runBuilt } from '../support/built.ts';
import { commitAll, git, makeDirectory, makeRepository, writeFiles } from '../support/repository.ts';
import { fluxApp, job } from '../support/samples.ts';
import { startEditor } from './client.ts';

const JOB = 'app/job.yaml';
const TTL = 'flux/job-ttl app/job.yaml:7';

async function editorWithFinding(files = {}) {
  const cwd = makeRepository(fluxApp(files));
  const editor = await startEditor(cwd);
  await editor.comesTo([TTL]);
  return { cwd, editor };
}

describe('the disk', () => {
  it('follows files that are written, added, moved and removed', async () => {
    const { cwd, editor } = await editorWithFinding();
    writeFiles(cwd, { [JOB]: `# moved\n${job()}` });
    await editor.comesTo(['flux/job-ttl app/job.yaml:8']);
    writeFiles(cwd, { 'app/a/b/other.yaml': job({ name: 'other' }) });
    git(cwd, 'add', '-A');
    await editor.comesTo(['flux/job-ttl app/a/b/other.yaml:7', 'flux/job-ttl app/job.yaml:8']);
    renameSync(join(cwd, 'app/a'), join(cwd, 'app/c'));
    rmSync(join(cwd, JOB));
    git(cwd, 'add', '-A');
    await editor.comesTo(['flux/job-ttl app/c/b/other.yaml:7']);
  });

  it('sees a `git add`, which changes no file of the work tree', async () => {
    const cwd = makeRepository(
      fluxApp({
        'app/kustomization.yaml': 'resources: [job.yaml, new.yaml]\n',
        '@untracked/app/new.yaml': job({ name: 'new' }),
      }),
    );
    const editor = await startEditor(cwd);
    await editor.until(() => editor.briefly().join()).toContain('input/untracked');
    git(cwd, 'add', '-A');
    await editor.comesTo([TTL, 'flux/job-ttl app/new.yaml:7']);
  });

  it('follows a switch of branch, and does not bring back a removed file whose tab stays open', async () => {
    const { cwd, editor } = await editorWithFinding();
    editor.open(JOB);
    await editor.checked(JOB);
    git(cwd, 'switch', '-qc', 'topic');
    git(cwd, 'mv', JOB, 'app/moved.yaml');
    commitAll(cwd);
    await editor.comesTo(['flux/job-ttl app/moved.yaml:7']);
    git(cwd, 'switch', '-q', 'main');
    await editor.comesTo([TTL]);
  });

  it('keeps to unsaved text when its file changes', async () => {
    const { cwd, editor } = await editorWithFinding();
    editor.replace(JOB, 'apiVersion', '# one\napiVersion');
    writeFiles(cwd, { [JOB]: `# one\n# two\n${job()}`, 'app/other.yaml': job({ name: 'other' }) });
    git(cwd, 'add', '-A');
    await editor.comesTo(['flux/job-ttl app/job.yaml:8', 'flux/job-ttl app/other.yaml:7']);
  });

  it('starts to watch a directory that Git no longer ignores', async () => {
    const { cwd, editor } = await editorWithFinding({ '.gitignore': 'app/gen/\n', 'app/gen/notes.txt': '' });
    writeFiles(cwd, { '.gitignore': '', [JOB]: `# moved\n${job()}` });
    await editor.comesTo(['flux/job-ttl app/job.yaml:8']);
    writeFiles(cwd, { 'app/gen/other.yaml': job({ name: 'other' }) });
    await editor.until(editor.briefly).toContain('flux/job-ttl app/gen/other.yaml:7');
  });

  it('follows the baseline', async () => {
    const { cwd, editor } = await editorWithFinding();
    runBuilt(cwd, ['--update-baseline']);
    await editor.comesTo([]);
  });
});

describe('the configuration', () => {
  it('is followed, and a fault in it is one diagnostic and one message', async () => {
    const { cwd, editor } = await editorWithFinding();
    writeFiles(cwd, { '.synclint.yaml': '# ours\nrulez: {}\n' });
    await editor.comesTo(['undefined .synclint.yaml:2']);
    editor.replace(JOB, '60', '61');
    await editor.checked(JOB);
    expect(await editor.ask('hover', JOB, '61')).toBeNull();
    expect(editor.heard.messages).toEqual([expect.stringMatching(/^synclint: \.synclint\.yaml:2: .*rulez/)]);
    writeFiles(cwd, { '.synclint.yaml': 'rules: { flux/job-ttl: error }\n' });
    await editor.comesTo([TTL]);
    expect(editor.diagnostics()[0].severity).toBe(1);
  });

  it('may be broken from the start', async () => {
    const cwd = makeRepository(fluxApp({ '.synclint.yaml': 'rules: [\n' }));
    const editor = await startEditor(cwd);
    await editor.comesTo(['undefined .synclint.yaml:1']);
    rmSync(join(cwd, '.synclint.yaml'));
    await editor.comesTo([TTL]);
  });
});

describe('folders', () => {
  function twoRepositories() {
    const cwd = makeDirectory();
    renameSync(makeRepository(fluxApp()), join(cwd, 'a'));
    renameSync(makeRepository(fluxApp({ '.synclint.yaml': 'rules: { flux/job-ttl: error }\n' })), join(cwd, 'b'));
    return cwd;
  }

  it('are each linted under their own configuration, as they come and go', async () => {
    const editor = await startEditor(twoRepositories(), { folders: ['a', 'missing'] });
    await editor.comesTo(['flux/job-ttl a/app/job.yaml:7']);
    expect(editor.heard.messages).toEqual([expect.stringMatching(/missing: no such file or directory$/)]);
    editor.changeFolders(['b']);
    await editor.until(() => editor.diagnostics().map(({ severity }) => severity)).toEqual([2, 1]);
    editor.changeFolders([], ['a']);
    await editor.comesTo(['flux/job-ttl b/app/job.yaml:7']);
  });

  it.each([[['.']], [[]]])(
    'that are repositories in %j are linted while one of their files is open',
    async (folders) => {
      const editor = await startEditor(twoRepositories(), { folders });
      editor.open(`b/${JOB}`);
      await editor.checked(`b/${JOB}`);
      expect(editor.diagnostics()).toMatchObject([{ file: `b/${JOB}`, severity: 1 }]);
      editor.close(`b/${JOB}`);
      await editor.comesTo([]);
    },
  );

  it('of one repository show a shared finding once, and see the whole repository', async () => {
    const editor = await startEditor(makeRepository(fluxApp()), { folders: ['.', 'app'] });
    await editor.until(() => editor.heard.log.length).toBe(2);
    expect(editor.briefly()).toEqual([TTL]);
  });

  it('keep the names that the editor has for their files', async () => {
    const cwd = makeDirectory();
    symlinkSync(makeRepository(fluxApp()), join(cwd, 'my fleet@é'));
    const editor = await startEditor(cwd, { folders: ['my fleet@é'] });
    const file = `my fleet@é/${JOB}`;
    await editor.comesTo([`flux/job-ttl ${file}:7`]);
    const spelt = editor.uriOf(file).replace('@', '%40');
    editor.open(file, undefined, spelt);
    await editor.checked(file);
    expect(editor.heard.diagnostics.slice(-2).map(({ uri, diagnostics }) => [uri, diagnostics.length])).toEqual([
      [editor.uriOf(file), 0],
      [spelt, 1],
    ]);
  });

  it('may be given as a root alone, as older editors do', async () => {
    const cwd = makeRepository(fluxApp());
    await (await startEditor(cwd, { folders: [], rootUri: pathToFileURL(cwd).href })).comesTo([TTL]);
    await (await startEditor(cwd, { workspaceFolders: null, rootPath: cwd })).comesTo([TTL]);
  });

  it('are asked for once, if there is none and a file lies outside Git', async () => {
    const editor = await startEditor(makeDirectory(fluxApp()), { folders: [] });
    editor.replace(JOB, '60', '61');
    await editor.ask('hover', JOB, '61');
    expect(editor.heard.messages).toEqual([expect.stringContaining('job.yaml is not checked')]);
  });

  it('pass over documents that are no files', async () => {
    const { editor } = await editorWithFinding();
    editor.open('old', 'a: [', `git:${editor.uriOf(JOB).slice('file://'.length)}?HEAD`);
    expect(await editor.ask('definition', 'old', 'a')).toBeNull();
    expect(editor.briefly()).toEqual([TTL]);
  });
});
