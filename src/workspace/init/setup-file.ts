import { decode } from '../../host/encoding.ts';
import { causeOf } from '../../host/errors.ts';
import { createFile, occupantOf, replaceFile } from '../../host/setup-files.ts';
import type { FileOutcome } from '../../model/init.ts';
import type { Addition } from './additions.ts';

/** A file in which `init` wants synclint to be run. */
export interface SetupFile {
  readonly file: string;
  readonly purpose: string;
  /** All of the file, if there is none yet. */
  readonly whole: string;
  extend(bytes: Buffer): Addition;
  /** What the user is asked to add if that fails, and where. */
  readonly manual: { readonly text: string; readonly place: string };
}

/** Its name, outside a comment and not as part of a file's. */
const MENTION = /^[^#\n]*(?<![.\w-])synclint(?![\w-])/m;

export const runsSynclint = (root: string, file: string): boolean => MENTION.test(textOf(root, file));

/** Empty if it cannot be read. */
export function textOf(root: string, file: string): string {
  const occupant = occupantOf(root, file);
  return occupant.is === 'file' ? decode(occupant.bytes) : '';
}

export function setUp(root: string, { file, purpose, whole, extend, manual }: SetupFile): FileOutcome {
  const left = (reason: string): FileOutcome => ({ file, is: 'left', reason, ...manual });
  if (runsSynclint(root, file)) return { file, is: 'kept', reason: 'it already runs synclint' };
  const occupant = occupantOf(root, file);
  if (occupant.is === 'blocked') return left(occupant.reason);
  const addition = occupant.is === 'file' ? extend(occupant.bytes) : undefined;
  if (typeof addition === 'string') return left(addition);
  try {
    if (addition) replaceFile(root, file, addition);
    else createFile(root, file, whole);
    return { file, is: addition ? 'extended' : 'written', purpose };
  } catch (error) {
    return left(`it cannot be written (${causeOf(error)})`);
  }
}
