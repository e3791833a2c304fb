import { isYamlFile } from '../base/path.ts';
import { withoutFaultyLine } from '../yaml/faulty-line.ts';
import type { Assistant, Completion, Cursor, Definition, Hover } from './assistant.ts';
import { fields } from './fields/index.ts';
import { isNamedHelmfile } from './references/helmfile.ts';
import { references } from './references/index.ts';
import { helpersAssistant } from './values/helpers.ts';
import { templateAssistant } from './values/template-assistant.ts';
import { mayBeTemplate } from './values/templates.ts';
import { valuesAssistant } from './values/values-assistant.ts';

const ASSISTANTS: readonly Assistant[] = [valuesAssistant, templateAssistant, helpersAssistant, references, fields];

export const definitionsAt = (cursor: Cursor): Promise<Definition[]> =>
  askAll(cursor, (each, at) => each.definitions?.(at));

export const completionsAt = (cursor: Cursor): Promise<Completion[]> =>
  askAll(cursor, (each, at) => each.completions?.(at));

export async function hoverAt(cursor: Cursor): Promise<Hover | undefined> {
  const hovers = await askAll(cursor, (each, at) => each.hover?.(at).then((hover) => (hover ? [hover] : [])));
  const telling = hovers.filter(({ isFallback }) => !isFallback);
  const [first] = telling;
  return first ? { about: first.about, paragraphs: telling.flatMap(({ paragraphs }) => paragraphs) } : hovers[0];
}

type Ask<T> = (assistant: Assistant, cursor: Cursor) => Promise<readonly T[]> | undefined;

async function askAll<T>(cursor: Cursor, ask: Ask<T>): Promise<T[]> {
  const readable = pastFaultyLine(cursor);
  const answers: T[] = [];
  for (const assistant of ASSISTANTS) answers.push(...((await ask(assistant, readable)) ?? []));
  return answers;
}

/** A slip on another line would make the whole file unreadable, and leave every question without an answer. */
function pastFaultyLine(cursor: Cursor): Cursor {
  const { file, offset } = cursor;
  if (!isYamlFile(file) || mayBeTemplate(cursor) || isNamedHelmfile(file)) return cursor;
  const text = withoutFaultyLine(cursor.text, offset);
  const view = (other = text) => cursor.view(other === text ? text : withoutFaultyLine(other, offset));
  return { file, offset, text, view };
}
