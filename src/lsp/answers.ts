/** Puts an editor's questions to the assistants, and gives their answers the protocol's shapes. */
import {
  type ClientCapabilities,
  type CompletionItem,
  CompletionItemKind,
  type Hover,
  type Location,
  type LocationLink,
} from 'vscode-languageserver';
import { uniqueBy } from '../base/collections.ts';
import type { Span } from '../base/span.ts';
import type { Completion, Cursor } from '../editor/assistant.ts';
import { completionsAt, definitionsAt, hoverAt } from '../editor/index.ts';
import { inert } from '../report/escape.ts';
import { markupOf } from './markup.ts';
import type { Places } from './places.ts';

export interface Question {
  readonly cursor: Cursor;
  readonly places: Places;
  readonly can: ClientCapabilities['textDocument'];
}

const KINDS: Readonly<Record<Completion['kind'], CompletionItemKind>> = {
  key: CompletionItemKind.Property,
  name: CompletionItemKind.Reference,
  file: CompletionItemKind.File,
  directory: CompletionItemKind.Folder,
  value: CompletionItemKind.Value,
};

const rangeOf = ({ cursor, places }: Question, span: Span) => places.ofSpan({ ...span, file: cursor.file }).range;

export async function definition(question: Question): Promise<Location[] | LocationLink[]> {
  const { cursor, places, can } = question;
  const found = uniqueBy(await definitionsAt(cursor), ({ to }) => `${to.file}\0${to.start}`).map(({ from, to }) => ({
    from,
    ...places.ofSpan(to),
  }));
  if (!can?.definition?.linkSupport) return found.map(({ uri, range }) => ({ uri, range }));
  return found.map(({ from, uri, range }) => ({
    originSelectionRange: rangeOf(question, from),
    targetUri: uri,
    targetRange: range,
    targetSelectionRange: range,
  }));
}

export async function hover(question: Question): Promise<Hover | null> {
  const { cursor, places, can } = question;
  const found = await hoverAt(cursor);
  if (!found) return null;
  return {
    range: rangeOf(question, found.about),
    contents: markupOf(found.paragraphs, places, can?.hover?.contentFormat),
  };
}

export async function completion(question: Question): Promise<CompletionItem[]> {
  const { cursor, places, can } = question;
  const formats = can?.completion?.completionItem?.documentationFormat;
  return (await completionsAt(cursor)).map(({ label, kind, replaces, text, detail, documentation }) => ({
    label: inert(label),
    kind: KINDS[kind],
    textEdit: { range: rangeOf(question, replaces), newText: text },
    // The editor matches this against the text that would be replaced.
    filterText: text,
    detail: detail && inert(detail),
    documentation: documentation?.length ? markupOf(documentation, places, formats) : undefined,
  }));
}
