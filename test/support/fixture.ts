/** Reads fixtures, and refuses whatever is not in the format that docs/testing.md gives. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ruleIds } from '../../scripts/lib/pages.mjs';
import { parseTxtar } from '../../scripts/lib/txtar.mjs';
import { hasBase } from './repository.ts';

export const ROOT = join(import.meta.dirname, '../..');

const RULES = ruleIds(ROOT);

/** Each kind of header line, with the form of what follows its name. */
const LINES = new Map([
  ['source', /^: (?<text>\S.*)$/],
  ['args', /^: (?<text>\S.*)$/],
  ['stdin', /^: (?<file>\S+)$/],
  ['also-helm-3', /^$/],
  ['expect', /^: (?<level>error|warning|note) (?<rule>\S+) (?<file>\S+)(?: (?<text>\S.*))?$/],
  ['related', /^: (?<file>\S+)(?: (?<text>\S.*))?$/],
  ['says', /^: (?<text>\S.*)$/],
  ['absent', /^: (?<rule>\S+)$/],
  ['clean', /^$/],
  ['gap', /^: (?<text>\S.*)$/],
  ['nothing-built', /^$/],
]);

export function fixturesIn(ruleId) {
  const files = readdirSync(join(ROOT, 'fixtures', ruleId)).filter((file) => file.endsWith('.txtar'));
  return files.sort().map((file) => readFixture(`${ruleId}/${file.replace(/\.txtar$/, '')}`));
}

/** `name` is the rule's id and the file's stem: `flux/job-ttl/wrong`. */
export function readFixture(name) {
  const file = `fixtures/${name}.txtar`;
  try {
    return { name, ...parseFixture(readFileSync(join(ROOT, file), 'utf8')) };
  } catch (error) {
    throw new Error(`${file}: ${error.message}`);
  }
}

export function parseFixture(archive) {
  const { header, files } = parseTxtar(archive);
  const lines = header
    .split(/\r?\n/)
    .filter((line) => line && !line.startsWith('#'))
    .map(parseLine);
  const all = (kind) => lines.filter((line) => line.kind === kind);
  const has = (kind) => all(kind).length > 0;
  const texts = (kind) => all(kind).map(({ text }) => text);
  const fixture = {
    files,
    args: [...texts('args').flatMap((text) => text.split(/\s+/)), ...(hasBase(files) ? ['--base', 'HEAD~1'] : [])],
    stdin: all('stdin')[0]?.file,
    alsoHelm3: has('also-helm-3'),
    expected: all('expect'),
    related: all('related'),
    says: texts('says'),
    absent: all('absent').map(({ rule }) => rule),
    isClean: has('clean'),
    gaps: texts('gap'),
    buildsNothing: has('nothing-built'),
  };

  for (const line of lines) checkNames(fixture, line);
  const stray = [...files.keys()].find((file) => /^@(?!(base|new|untracked)\/)/.test(file));
  if (stray) throw new Error(`${stray} is not under @base/, @new/ or @untracked/`);
  if (all('stdin').length > 1) throw new Error('there is more than one stdin line');
  if (fixture.alsoHelm3 && ![...files.keys()].some((file) => file.endsWith('Chart.yaml')))
    throw new Error('also-helm-3 needs a chart');
  if (!['expect', 'absent', 'clean'].some(has)) throw new Error('there is no expect, absent or clean line');
  return fixture;
}

function parseLine(line) {
  const [, kind, rest] = /^([\w-]*)(.*)$/.exec(line);
  if (!LINES.has(kind)) throw new Error(`"${line}" is not a header line; prose starts with #`);
  const match = LINES.get(kind).exec(rest);
  if (!match) throw new Error(`"${line}" is a malformed ${kind} line`);
  return { line, kind, ...match.groups };
}

/** The rule, the file and the text that a line names must exist. */
function checkNames(fixture, { line, rule, file, text = '' }) {
  if (rule && !RULES.includes(rule)) throw new Error(`"${line}" names an unknown rule`);
  if (!file) return;
  const content = contentOf(fixture, file);
  if (content === undefined) throw new Error(`"${line}" names a file that the fixture lacks`);
  if (!content.includes(text)) throw new Error(`"${line}" names a text that the file lacks`);
}

/** The text of a file, by the name that a report gives it. */
export function contentOf({ files, stdin }, file) {
  if (file === '-') return files.get(stdin);
  return ['', '@new/', '@untracked/', '@base/']
    .map((prefix) => files.get(prefix + file))
    .find((text) => text !== undefined);
}
