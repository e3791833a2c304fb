import { flatMap } from '../base/collections.ts';
import type { RenderedChart } from './chart.ts';
import { type Field, originOf } from './field.ts';
import type { KubeObject, Reference } from './object.ts';
import type { Labelled, Origin } from './origin.ts';

/** Something that could not be seen. */
export interface Gap {
  /** A clause that names it: "chart redis comes from https://charts.example.com". */
  readonly reason: string;
  /** How to close it: "run with --fetch". */
  readonly remedy: string;
  readonly at: Origin;
  /** Whether such an object could be in what was not seen. Absent when only values are missing. */
  readonly hides?: (reference: Partial<Reference>) => boolean;
  /** It may also change the objects that are in view, as an unseen patch does. */
  readonly alters?: boolean;
  /** The objects that a chart wrote may lack whole lines, which a missing helper would have written. */
  readonly omitsLines?: boolean | undefined;
  /** It has an address. `--fetch` would try to download it, or has tried and met a refusal or an outage. */
  readonly download?: 'needed' | 'failed' | undefined;
  /** The cause is an exception in synclint, so the run is also reported as not done. */
  readonly internal?: boolean;
}

export const anything = (): boolean => true;

/** A misspelt word. `meant` is absent unless it has exactly one candidate. */
export interface Typo {
  readonly written: string;
  readonly meant: string | undefined;
  /** To correct it brings in something that may delete objects. */
  readonly mayDelete?: boolean;
}

/** Why a deployer's own build would fail. A renderer throws it internally, and returns it in `failures`. */
export class Failure extends Error {
  readonly kind: 'unreadable' | 'build';
  readonly at: Origin;
  readonly related: readonly Labelled[];
  /** What is written at `at`, if the cause may be that it is misspelt. */
  readonly typo: Typo | undefined;

  /** `message` is a clause that gives the cause, without the file and line that `at` gives. */
  constructor(
    kind: Failure['kind'],
    message: string,
    at: Field | Origin,
    related: readonly Labelled[] = [],
    typo?: Typo,
  ) {
    super(message);
    this.kind = kind;
    this.at = originOf(at);
    this.related = related;
    this.typo = typo;
  }
}

export const buildFailure = (cause: string, at: Field | Origin, typo?: Typo): Failure =>
  new Failure('build', cause, at, [], typo);

/** Whether a patch's `target`, or an entry of `images`, matched anything in one build. */
export interface Selection {
  readonly of: 'patch' | 'image';
  /** The target, or the name of the image. */
  readonly at: Field;
  /** Absent if it matched something, or could have matched what was not seen. */
  readonly missed?: Missed | undefined;
}

/** The objects and images that were there when a selection matched none of them. */
export interface Missed {
  readonly objects: readonly KubeObject[];
  readonly images: readonly Field[];
}

/** A part of a kustomization that a lenient parser drops or changes, where a strict one would refuse it. */
export type Loss =
  | { readonly is: 'dropped'; readonly at: Field; readonly key: string; readonly meant: string | undefined }
  /** A number or boolean where a string is wanted. It is converted, so `1.10` becomes `1.1`. */
  | {
      readonly is: 'respelt';
      readonly at: Field;
      readonly key: string;
      readonly written: string;
      readonly read: string;
    };

/** A line that brings a downloaded repository, artifact or file into a build. */
export interface DownloadUse {
  /** What it names, in the file tree. */
  readonly path: string;
  readonly at: Origin;
  /** For a remote base or file: its URL as the kustomization writes it, and whether kustomize clones it. */
  readonly url?: string;
  readonly isCloned?: boolean;
}

/** What rendering gives. */
export interface Rendered {
  readonly objects: readonly KubeObject[];
  /** Every file that was read, also when the build then failed. */
  readonly inputs: readonly string[];
  readonly gaps: readonly Gap[];
  readonly failures: readonly Failure[];
  readonly charts: readonly RenderedChart[];
  readonly selections?: readonly Selection[];
  readonly losses?: readonly Loss[];
  readonly downloads?: readonly DownloadUse[];
}

/** Many units have no objects or read no files. With one list for all, what is worked out from a list is done once. */
const NONE: readonly never[] = [];

export const rendered = (parts: Partial<Rendered> = {}): Rendered => ({
  objects: NONE,
  inputs: NONE,
  gaps: NONE,
  failures: NONE,
  charts: NONE,
  ...parts,
});

export const concatRendered = (parts: readonly Rendered[]): Rendered => ({
  objects: joined(parts, (part) => part.objects),
  inputs: distinct(joined(parts, (part) => part.inputs)),
  gaps: joined(parts, (part) => part.gaps),
  failures: joined(parts, (part) => part.failures),
  charts: joined(parts, (part) => part.charts),
  selections: joined(parts, (part) => part.selections),
  losses: joined(parts, (part) => part.losses),
  downloads: joined(parts, (part) => part.downloads),
});

/** A list that nothing is added to stays the same array, so that what was worked out from it still serves. */
function joined<T>(parts: readonly Rendered[], listOf: (part: Rendered) => readonly T[] | undefined): readonly T[] {
  const [first, second] = parts.filter((part) => listOf(part)?.length);
  return second ? flatMap(parts, listOf) : ((first && listOf(first)) ?? NONE);
}

function distinct(files: readonly string[]): readonly string[] {
  const set = new Set(files);
  return set.size < files.length ? [...set] : files;
}

/** No object is hidden by a gap or a failed build. */
export const isInFullView = ({ failures, gaps }: Rendered): boolean =>
  !failures.length && !gaps.some((gap) => gap.hides);

/** Something that was not seen may change the objects that are in view. */
export const mayBeAltered = ({ gaps }: Rendered): boolean => gaps.some((gap) => gap.alters);

/** What the object lacks may be written by a helper that is not in view. */
export const mayLackLines = ({ gaps }: Rendered, object: KubeObject): boolean =>
  object.origin.kind === 'template' && gaps.some((gap) => gap.omitsLines);

/** What `read` gives, or the `Failure` that it throws. */
export function attempt<T>(read: () => T): T | Failure {
  try {
    return read();
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

/** What `read` gives, or `undefined` if it throws a `Failure`. */
export function unlessFailing<T>(read: () => T): T | undefined {
  const result = attempt(read);
  return result instanceof Failure ? undefined : result;
}

/** The reverse of `attempt`. */
export function orThrow<T>(result: T | Failure): T {
  if (result instanceof Failure) throw result;
  return result;
}

/** The same render, with a gap that may hide anything in place of each failure that is excused. */
export function withGapsFor(
  content: Rendered,
  isExcused: (failure: Failure) => boolean,
  gap: Pick<Gap, 'reason' | 'remedy'>,
): Rendered {
  const excused = content.failures.filter(isExcused);
  return {
    ...content,
    gaps: [...content.gaps, ...excused.map(({ at }) => ({ ...gap, at, hides: anything }))],
    failures: content.failures.filter((each) => !excused.includes(each)),
  };
}
