/** What an editor asks about a place in a file. Files are paths of the tree, and offsets count in their decoded text. */
import type { Span } from '../base/span.ts';
import type { Locator } from '../engine/locator.ts';
import type { Project } from '../engine/project.ts';
import type { Revision } from '../engine/session.ts';

/** One state of the files, with all that is deployed from it. */
export interface View extends Revision {
  readonly project: Project;
  readonly locator: Locator;
}

export interface Cursor {
  readonly file: string;
  /** As it stands in the editor, so it may be half typed. */
  readonly text: string;
  readonly offset: number;
  /** Builds the repository with this text, or with another in its place, such as one that parses. */
  view(text?: string): Promise<View>;
}

/** A place that an editor can open, as `spansOf` gives them. */
export interface FileSpan extends Span {
  readonly file: string;
}

export interface Definition {
  /** The text at the cursor that names it. */
  readonly from: Span;
  readonly to: FileSpan;
}

/** Plain text, code, or a place that is shown as a link. None of it is Markdown, so it may hold any text of the user. */
export type Phrase = string | { readonly code: string } | FileSpan;
export type Paragraph = readonly Phrase[] | { readonly yaml: string };

export interface Hover {
  /** The text at the cursor that it is about. */
  readonly about: Span;
  readonly paragraphs: readonly Paragraph[];
  /** It says so little that it is shown only if no other assistant has an answer. */
  readonly isFallback?: boolean;
}

export interface Completion {
  readonly label: string;
  readonly kind: 'key' | 'name' | 'file' | 'directory' | 'value';
  /** What `text` replaces. It lies on the cursor's line, and holds the cursor. */
  readonly replaces: Span;
  readonly text: string;
  /** A few words beside the label. */
  readonly detail?: string | undefined;
  readonly documentation?: readonly Paragraph[] | undefined;
}

/** Knows one subject, such as a chart's values. It has nothing to say at other places. */
export interface Assistant {
  definitions?(cursor: Cursor): Promise<readonly Definition[]>;
  hover?(cursor: Cursor): Promise<Hover | undefined>;
  completions?(cursor: Cursor): Promise<readonly Completion[]>;
}
