import { resolve } from 'node:path';
import { compareText, uniqueBy } from '../base/collections.ts';
import { writeAtomically } from '../host/atomic-write.ts';
import { decode } from '../host/encoding.ts';
import { UsageError } from '../host/errors.ts';
import { makeDirectoryFor, onUserFile, readUserFile, userFileExists } from '../host/user-files.ts';
import { isMapping } from '../model/field.ts';
import type { BaselineEntry } from '../model/result.ts';
import { type BaselinePlace, checkPlace } from './baseline-place.ts';

const VERSION = 1;
const KEYS = ['fingerprint', 'rule', 'file', 'object'] as const;

export function readBaseline(place: BaselinePlace, mayBeMissing: boolean): BaselineEntry[] {
  const { name } = place;
  checkPlace(place);
  const text = textOf(place);
  if (text === undefined) {
    if (mayBeMissing) return [];
    throw new UsageError(`${name}: there is no such baseline; create it with --update-baseline`);
  }
  const damaged = (cause: string) =>
    new UsageError(
      `${name}: this baseline is damaged (${cause}); restore it, or delete it and run with --update-baseline`,
    );
  if (/^<{7} /m.test(text)) throw damaged('it holds an unresolved merge conflict');
  let content: unknown;
  try {
    content = JSON.parse(text);
  } catch {
    // The parser's own message quotes the file, and a symbolic link could make that any file on the machine.
    throw damaged(text.trim() ? 'it is not JSON' : 'it is empty');
  }
  if (!isMapping(content) || typeof content.version !== 'number') throw damaged('it has no version');
  if (content.version !== VERSION) {
    throw new UsageError(
      `${name}: this baseline has version ${content.version}, and this synclint reads ${VERSION}; upgrade synclint`,
    );
  }
  const { findings } = content;
  if (!Array.isArray(findings) || !findings.every(isEntry)) throw damaged(`each finding needs ${KEYS.join(', ')}`);
  return findings;
}

/** One finding a line, sorted by file, so that changes to different files merge. */
export function writeBaseline(place: BaselinePlace, entries: readonly BaselineEntry[]): void {
  const sortKey = ({ file, rule, object, fingerprint }: BaselineEntry) => [file, rule, object, fingerprint].join('\0');
  const lines = uniqueBy(entries, (entry) => entry.fingerprint)
    .sort((a, b) => compareText(sortKey(a), sortKey(b)))
    .map((entry) => `\n    ${JSON.stringify(entry, [...KEYS])}`);
  const text = `{\n  "version": ${VERSION},\n  "findings": [${lines.join(',')}\n  ]\n}\n`;
  if (textOf(place)?.replaceAll('\r\n', '\n') === text) return;
  const { cwd, name } = place;
  makeDirectoryFor(cwd, name);
  onUserFile(name, () => writeAtomically(resolve(cwd, name), text));
}

const textOf = ({ cwd, name }: BaselinePlace) =>
  userFileExists(cwd, name) ? decode(readUserFile(cwd, name)) : undefined;

const isEntry = (entry: unknown): entry is BaselineEntry =>
  isMapping(entry) && KEYS.every((key) => typeof entry[key] === 'string');
