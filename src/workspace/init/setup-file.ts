import { decode } from '../../host/encoding.ts';
import { causeOf } from '../../host/errors.ts';
import { createFile, occupantOf, replaceFile } from '../../host/setup-files.ts';
import type { FileOutcome, Survey } from '../../model/init.ts';
import type { Addition } from './additions.ts';

/** The repository that is being set up. */
export interface Site {
  /** Git's root. */
  readonly root: string;
  readonly survey: Survey;
}

/** The outcome for a file that would break a sync. */
export function withheld({ survey }: Site, file: string): FileOutcome | undefined {
  const reader = survey.readers.get(file);
  return reader && { file, is: 'withheld', reason: `${reader.label} would read it, and its sync would break` };
}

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

/** The word synclint, outside a comment and not in a file name such as `.synclint.yaml`. */
const MENTION = /^[^#\n]*(?<![.\w-])synclint(?![\w-])/m;

export const runsSynclint = (root: string, file: string): boolean => MENTION.test(textOf(root, file));

/** Empty if it cannot be read. */
export function textOf(root: string, file: string): string {
  const occupant = occupantOf(root, file);
  return occupant.is === 'file' ? decode(occupant.bytes) : '';
}

export function setUp(site: Site, { file, purpose, whole, extend, manual }: SetupFile): FileOutcome {
  const { root } = site;
  const harmful = withheld(site, file);
  if (harmful) return harmful;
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

/** Nothing was added to the file, and the user is not asked to add anything. */
export const isPassedOver = ({ is }: FileOutcome): boolean => is === 'kept' || is === 'withheld';
