import type { Field } from './field.ts';

/** An entry of a kustomization that names a path in the repository. The path need not exist. */
export interface Listing {
  /** A `resource` may be a component, and an `input` is read by a generator, transformer or chart. */
  readonly role: 'resource' | 'patch' | 'input' | 'chart';
  readonly at: Field;
  readonly path: string;
  /** The directory of the kustomization. */
  readonly by: string;
}

/** Which kustomizations include which files and directories, without building any. */
export interface OverlayView {
  /** Those that hold a kustomization. */
  readonly directories: readonly string[];
  fileIn(directory: string): string | undefined;
  isComponent(directory: string): boolean;
  listingsIn(directory: string): readonly Listing[];
  /** The entries, of any kustomization, that name a path. */
  listingsOf(path: string): readonly Listing[];
  /** The kustomization in a directory, or else those below it, and all that they list in turn. */
  closureOf(directory: string): ReadonlySet<string>;
  /** Whether a kustomization lists `path` in a comment, and none lists it for real. */
  isCommentedOut(path: string): boolean;
}
