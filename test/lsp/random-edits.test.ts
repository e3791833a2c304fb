import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { lint } from '../../src/index.ts';
import { tryParse } from '../../src/yaml/try-parse.ts';
import { ROOT, readFixture } from '../support/fixture.ts';
import { git, makeRepository, writeFiles } from '../support/repository.ts';
import { startEditor } from './client.ts';

const seed = Number(process.env.FUZZ_SEED ?? 1);
const scale = Number(process.env.FUZZ_SCALE ?? 1);

const FIXTURES = readdirSync(join(ROOT, 'fixtures'), { recursive: true })
  .filter((file) => file.endsWith('.txtar') && file.split('/').length === 3)
  .sort()
  .map((file) => readFixture(file.replace(/\.txtar$/, '')))
  .filter(({ args, stdin, files }) => !args.length && !stdin && [...files.keys()].every((name) => name[0] !== '@'));

/** Each gives a span of a text, and what to type over it. `at` is an offset at the start of a line. */
const TYPING = {
  'add a comment': (_, at) => [at, at, '# 😀 é\r\n'],
  'change a value': (text, at) => [lineEnd(text, at), lineEnd(text, at), '7'],
  'misspell a word': (text, at) => [at + firstLetter(text, at) + 1, at + firstLetter(text, at) + 1, 'x'],
  'delete a line': (text, at) => [at, lineEnd(text, at) + 1, ''],
  'repeat a line': (text, at) => [at, at, `${text.slice(at, lineEnd(text, at))}\n`],
  'type half a line': (_, at) => [at, at, 'a: ["b\n'],
};

const lineEnd = (text, at) => at + text.slice(at).search(/\r?\n|$/);
const firstLetter = (text, at) => Math.max(text.slice(at, lineEnd(text, at)).search(/[a-z]/), 0);

/** Each is done to a file of `cwd`, which starts as `original`. */
const OTHERS = {
  undo: (editor, file, { original }) => editor.change(file, [{ text: original }]),
  close: (editor, file) => editor.isOpen(file) && editor.close(file),
  save(editor, file, { cwd }) {
    writeFiles(cwd, { [file]: editor.textOf(file) });
    if (editor.isOpen(file)) editor.saved(file);
  },
  'write on disk': (_, file, { cwd, original }) => writeFiles(cwd, { [file]: `# outside\n${original}` }),
  'remove on disk': (editor, file, { cwd }) => editor.isOpen(file) || rmSync(join(cwd, file), { force: true }),
  hover: (editor, file) => editor.ask('hover', file, ''),
};

const step = fc.record({
  kind: fc.constantFrom(...Object.keys(TYPING), ...Object.keys(OTHERS), 'undo'),
  target: fc.nat(1000),
  line: fc.nat(1000),
  // The next edit may come before a lint starts, while it runs, or after it.
  pause: fc.constantFrom(0, 0, 5, 20),
});

const runs = fc.sample(
  fc.record({
    fixture: fc.noBias(fc.constantFrom(...FIXTURES)),
    bursts: fc.array(fc.array(fc.noBias(step), { minLength: 1, maxLength: 4 }), { minLength: 4, maxLength: 4 }),
  }),
  { seed, numRuns: 16 * scale },
);

function type(editor, file, { kind, line }) {
  const document = TextDocument.create('', '', 0, editor.textOf(file));
  const at = document.offsetAt({ line: line % document.lineCount, character: 0 });
  const [start, end, text] = TYPING[kind](document.getText(), at);
  editor.change(file, [{ range: { start: document.positionAt(start), end: document.positionAt(end) }, text }]);
}

const SEVERITIES = [undefined, 'error', 'warning', 'note'];

const shownBy = (editor) =>
  editor.diagnostics().map(({ file, range: { start }, severity, code, message, relatedInformation, data }) => ({
    at: `${file}:${start.line + 1}:${start.character + 1}`,
    says: `${SEVERITIES[severity]} ${code} ${message.split('\n')[0]}`,
    related: relatedInformation.map(
      ({ location }) => `${editor.fileOf(location.uri)}:${location.range.start.line + 1}`,
    ),
    fingerprint: data.fingerprint,
  }));

/** Lints a copy in which all the editor's text is saved. */
async function coldLint(editor, fixture, cwd) {
  const copy = makeRepository(fixture.files);
  const gone = git(cwd, 'ls-files', '-z', '--deleted').split('\0').filter(Boolean);
  writeFiles(copy, new Map([...fixture.files.keys()].map((file) => [file, editor.textOf(file)])));
  for (const file of gone) if (!editor.isOpen(file)) rmSync(join(copy, file));
  return (await lint({ cwd: copy })).findings.map(({ location, level, rule, message, related, fingerprint }) => ({
    at: `${location.file}:${location.line}:${location.column}`,
    says: `${level} ${rule} ${message.replace(/[\r\n]/g, ' ')}`,
    related: related.map(({ file, line }) => `${file}:${line}`),
    fingerprint,
  }));
}

const isHalfTyped = (file, text, findings) =>
  file.includes('templates/')
    ? findings.some(({ at, says }) => at.startsWith(`${file}:`) && says.includes('input/'))
    : /\.ya?ml$/.test(file) && !tryParse(text);

it.each(runs)(
  'ends on the findings of a cold lint, after random edits to $fixture.name',
  async ({ fixture, bursts }) => {
    const cwd = makeRepository(fixture.files);
    const editor = await startEditor(cwd);
    // Settings count once they are saved.
    const files = [...fixture.files.keys()].filter((file) => !/\.(synclint|gitignore)|policy\//.test(file));
    for (const burst of bursts) {
      for (const each of burst) {
        const file = files[each.target % files.length];
        if (each.kind in TYPING) type(editor, file, each);
        else await OTHERS[each.kind](editor, file, { cwd, original: fixture.files.get(file) });
        await setTimeout(each.pause);
      }
      const cold = await coldLint(editor, fixture, cwd);
      const halfTyped = files.filter((file) => editor.isOpen(file) && isHalfTyped(file, editor.textOf(file), cold));
      // What a half-typed file causes in others is held back, so those may show less than the command, and never more.
      const isOwn = ({ at }) => !halfTyped.length || halfTyped.some((file) => at.startsWith(`${file}:`));
      const isChecked = (finding) => isOwn(finding) || !cold.some((each) => isDeepStrictEqual(each, finding));
      await editor.until(() => shownBy(editor).filter(isChecked)).toEqual(cold.filter(isOwn));
    }
    // With no file open, nothing is held back.
    for (const file of files.filter(editor.isOpen)) {
      writeFiles(cwd, { [file]: editor.textOf(file) });
      editor.close(file);
    }
    await editor.until(() => shownBy(editor)).toEqual(await coldLint(editor, fixture, cwd));
    expect(editor.heard.messages).toEqual([]);
  },
);
