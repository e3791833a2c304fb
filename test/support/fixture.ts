import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { parseTxtar } from '../../scripts/lib/txtar.mjs';
import { hasBase, makeRepository } from './repository.ts';
import { synclint } from './run.ts';

export const ROOT = join(import.meta.dirname, '../..');

/** The fixtures in a directory below `fixtures/`. `docs/architecture.md` has the format. */
export function fixturesIn(directory) {
  const names = readdirSync(join(ROOT, 'fixtures', directory)).filter((name) => name.endsWith('.txtar'));
  return names.sort().map((name) => readFixture(`${directory}/${name.replace('.txtar', '')}`));
}

export function readFixture(name) {
  const { header, files, values } = parseTxtar(readFileSync(join(ROOT, 'fixtures', `${name}.txtar`), 'utf8'));
  const expected = values('expect').map((line) => {
    const [, level, rule, file, text] = /^(?:(error|warning|note) +)?(\S+) +(\S+) *(.*)$/.exec(line);
    return { level, rule, file, text };
  });
  const [stdin] = values('stdin');
  const args = [
    ...values('args').flatMap((line) => line.split(/\s+/)),
    ...(hasBase(files) ? ['--base', 'HEAD~1'] : []),
  ];
  const isClean = /^clean$/m.test(header);
  const needsHelm = [...files.keys()].some((file) => file.endsWith('Chart.yaml'));
  return { name, files, expected, says: values('says'), absent: values('absent'), isClean, needsHelm, stdin, args };
}

/** Lays a fixture out. Gives its directory, and a function that lints it and gives the JSON report. */
export function openFixture({ files, stdin, args }) {
  const directory = makeRepository(files);
  const lint = async (...more) => {
    const all = ['--format', 'json', ...args, ...more, ...(stdin ? ['-'] : [])];
    const { status, stdout, stderr } = await synclint(directory, all, { stdin: files.get(stdin) });
    expect(status, stderr).toBeLessThan(2);
    return JSON.parse(stdout);
  };
  return { directory, lint };
}

/** Whether a finding is what an `expect:` line asks for. */
export function isExpected({ files, stdin }, { level, rule, file, text }, finding) {
  const isAnyRule = rule === '*';
  if ((isAnyRule ? finding.level === 'note' : finding.rule !== rule) || (level && finding.level !== level))
    return false;
  const places = [finding.location, ...(isAnyRule || !text ? finding.related : [])];
  const source = files.get(stdin ?? file) ?? files.get(`@new/${file}`) ?? files.get(`@untracked/${file}`) ?? '';
  return places.some((place) => place.file === file && (!text || source.split('\n')[place.line - 1]?.includes(text)));
}

export const describeFinding = ({ level, rule, location, sourceLine, message }) =>
  `${level} ${rule} ${location.file}:${location.line} ${sourceLine.trim()} (${message})`;

/** Checks the `absent:` and `clean` lines. */
export function expectNoFalseAlarm({ absent, isClean }, findings) {
  const alarms = findings.filter(({ rule, level }) => absent.includes(rule) || (isClean && level !== 'note'));
  expect(alarms.map(describeFinding)).toEqual([]);
}
