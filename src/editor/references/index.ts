/** Leads from a name or a path to what it refers to, and completes it. */
import { uniqueBy } from '../../base/collections.ts';
import { splice } from '../../base/span.ts';
import { yamlCursorAt } from '../../yaml/cursor.ts';
import type { Assistant, Completion, Cursor, Definition, View } from '../assistant.ts';
import { layersAt, type Written } from '../fields/written.ts';
import { spansOf } from '../places.ts';
import { helmfileNeeds, isNamedHelmfile, withoutActions } from './helmfile.ts';
import { objectNames, projects } from './names.ts';
import { patches } from './patches.ts';
import { paths } from './paths.ts';
import { spotsOf } from './spots.ts';
import type { Subject } from './subject.ts';
import { variableCompletions, variableDefinitions } from './variables.ts';

/** A reference inside a patch is a reference first. */
const RECOGNISERS = [paths, objectNames, projects, helmfileNeeds, patches];

/** An empty name is no reference, and a merge drops it, so the repository is built with this in its place. */
const STAND_IN = 'x';
/** That costs a build, so it is done only under the keys that may hold a name. `value` is that of a JSON patch. */
const NAMING_KEY = /(?:name|key|issuer|account|secret|configMap|claim|subPath|^value)$/i;

export const references: Assistant = {
  definitions: async (cursor) => (await variableDefinitions(cursor)) ?? definitions(cursor),
  completions: async (cursor) => (await variableCompletions(cursor)) ?? completions(cursor),
};

const yamlOf = ({ file, text }: Cursor): string => (isNamedHelmfile(file) ? withoutActions(text) : text);

function subjectOf(view: View, written: Written): Subject | undefined {
  const question = { view, written, spots: written.on === 'key' ? [] : spotsOf(view.world, written) };
  for (const recognise of written.on === 'key' ? [patches] : RECOGNISERS) {
    const subject = recognise(question);
    if (subject) return subject;
  }
  return undefined;
}

async function definitions(cursor: Cursor): Promise<Definition[]> {
  const [written] = layersAt(cursor.file, yamlCursorAt(yamlOf(cursor), cursor.offset));
  if (!written?.word) return [];
  const view = await cursor.view();
  const spans = await spansOf(view, subjectOf(view, written)?.targets() ?? []);
  return spans.map((to) => ({ from: written.span, to }));
}

async function completions(cursor: Cursor): Promise<Completion[]> {
  const { file, offset } = cursor;
  const text = yamlOf(cursor);
  const at = yamlCursorAt(text, offset);
  const [typed] = layersAt(file, at);
  if (!at || !typed || typed.on === 'key') return [];
  const { word, span } = typed;
  if (offset < span.start || offset > span.end) return [];
  // An alias, an escape or a second line would put the offsets of the word out.
  if (text.slice(span.start, span.end) !== word) return [];
  const filled = word ? at.repaired : splice(at.repaired, [{ ...span, text: STAND_IN }]);
  const [written] = layersAt(file, word ? at : yamlCursorAt(filled, offset));
  const toBuild = NAMING_KEY.test(String(typed.path.at(-1))) ? filled : at.repaired;
  // A template is built with its actions.
  const view = await cursor.view(text === cursor.text ? toBuild : cursor.text);
  const subject = written && subjectOf(view, { ...written, span });
  const offers = subject?.offers(text.slice(span.start, offset)) ?? [];
  return uniqueBy(offers, ({ label }) => label).map((offer) => ({ replaces: span, text: offer.label, ...offer }));
}
