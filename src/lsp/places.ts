import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Location, Position, Range } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { getOrMake } from '../base/collections.ts';
import type { FileSpan } from '../editor/assistant.ts';
import { pathWithin } from '../host/disk-tree.ts';
import type { Location as Reported } from '../model/result.ts';
import type { Snapshot } from '../workspace/snapshot.ts';
import { offsetAt } from '../yaml/lines.ts';
import type { Documents } from './documents.ts';

/** A directory without links, and the way to it that the editor knows. */
export interface Directory {
  readonly path: string;
  readonly known: string;
}

/** Gives files the URIs by which the editor knows them. */
export class Uris {
  readonly documents: Documents;
  readonly #top: string;
  readonly #folder: Directory;

  /** `top` is where reported paths start. */
  constructor(documents: Documents, folder: Directory, top: string) {
    this.documents = documents;
    this.#folder = folder;
    this.#top = top;
  }

  pathOf(reported: string): string {
    return resolve(this.#top, reported);
  }

  of(reported: string): string {
    const path = this.pathOf(reported);
    const inside = pathWithin(this.#folder.path, path);
    return this.documents.at(path)?.uri ?? pathToFileURL(inside ? join(this.#folder.known, inside) : path).href;
  }
}

/**
 * Turns places in one snapshot into the protocol's, and back. Both count UTF-16 code units, but the protocol counts
 * from 0, ends a line at a bare CR too, and counts a byte-order mark if the editor sent one.
 */
export class Places {
  readonly uris: Uris;
  readonly snapshot: Snapshot;
  readonly #texts = new Map<string, TextDocument>();

  constructor(uris: Uris, snapshot: Snapshot) {
    this.uris = uris;
    this.snapshot = snapshot;
  }

  ofSpan({ file, start, end }: FileSpan): Location {
    const reported = this.snapshot.project.shownPath(file);
    const mark = this.#markOf(reported);
    const document = this.#documentOf(file, mark);
    const range = { start: document.positionAt(mark.length + start), end: document.positionAt(mark.length + end) };
    return { uri: this.uris.of(reported), range };
  }

  ofReported(place: Reported & { readonly endLine?: number }): Location {
    const { line, column, endLine = line, endColumn } = place;
    const file = this.snapshot.project.treePath(place.file);
    const text = file === undefined ? '' : this.#textOf(file);
    if (file === undefined || !text)
      return { uri: this.uris.of(place.file), range: rangeOf([line - 1, column - 1], [endLine - 1, endColumn - 1]) };
    const [start, end] = [offsetAt(text, place), offsetAt(text, { line: endLine, column: endColumn })];
    return this.ofSpan({ file, start, end });
  }

  offsetOf(file: string, position: Position): number {
    const mark = this.#markOf(this.snapshot.project.shownPath(file));
    const offset = this.#documentOf(file, mark).offsetAt(position);
    return Math.max(offset - mark.length, 0);
  }

  #documentOf(file: string, mark: string): TextDocument {
    return getOrMake(this.#texts, file, () => TextDocument.create(file, '', 0, mark + this.#textOf(file)));
  }

  #textOf(file: string): string {
    return this.snapshot.repository.textOf(file) ?? '';
  }

  #markOf(reported: string): string {
    return this.uris.documents.at(this.uris.pathOf(reported))?.getText().startsWith('\uFEFF') ? '\uFEFF' : '';
  }
}

type Pair = readonly [line: number, character: number];

export const rangeOf = (start: Pair, end: Pair): Range => ({
  start: { line: start[0], character: start[1] },
  end: { line: end[0], character: end[1] },
});
