import type { Assistant, Completion, Cursor, Definition, Hover } from './assistant.ts';
import { fields } from './fields/index.ts';
import { references } from './references/index.ts';
import { helpersAssistant } from './values/helpers.ts';
import { templateAssistant } from './values/template-assistant.ts';
import { valuesAssistant } from './values/values-assistant.ts';

const ASSISTANTS: readonly Assistant[] = [valuesAssistant, templateAssistant, helpersAssistant, references, fields];

export const definitionsAt = (cursor: Cursor): Promise<Definition[]> => askAll((each) => each.definitions?.(cursor));

export const completionsAt = (cursor: Cursor): Promise<Completion[]> => askAll((each) => each.completions?.(cursor));

export async function hoverAt(cursor: Cursor): Promise<Hover | undefined> {
  const hovers = await askAll((each) => each.hover?.(cursor).then((hover) => (hover ? [hover] : [])));
  const [first] = hovers;
  return first && { about: first.about, paragraphs: hovers.flatMap(({ paragraphs }) => paragraphs) };
}

async function askAll<T>(ask: (assistant: Assistant) => Promise<readonly T[]> | undefined): Promise<T[]> {
  const answers: T[] = [];
  for (const assistant of ASSISTANTS) answers.push(...((await ask(assistant)) ?? []));
  return answers;
}
