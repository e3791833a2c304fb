/** On hover, what a field finally becomes in each unit, and which line makes it so. */
import type { Origin } from '../../model/origin.ts';
import { isUnknown } from '../../model/unknown.ts';
import { yamlCursorAt } from '../../yaml/cursor.ts';
import type { Assistant, Cursor, Hover, Phrase, View } from '../assistant.ts';
import { type Fate, type Landing, landingsOf } from './landings.ts';
import { shownValue } from './secrecy.ts';
import { type Outcome, summaryOf, type UnitOutcome } from './summary.ts';
import { type Binding, bindingsAt, bindingsOf, variableAt } from './variables.ts';
import { isSamePlace, layersAt, type Written } from './written.ts';

export const fields: Assistant = {
  hover: async (cursor) => (await aboutField(cursor)) ?? aboutVariable(cursor),
};

async function aboutField(cursor: Cursor): Promise<Hover | undefined> {
  const at = yamlCursorAt(cursor.text, cursor.offset);
  const [written] = layersAt(cursor.file, at);
  if (!at || !written?.word || cursor.text.slice(written.span.start, written.span.end).includes('\n')) return undefined;
  const view = await cursor.view(at.repaired);
  const outcomes = landingsOf(view.world, written).flatMap((landing): UnitOutcome | [] => {
    const { unit, object } = landing.deployed;
    const outcome = unit && outcomeOf(view, written, landing);
    const subject = () => `${object.kind} ${shownValue(view, 'name', object.at('metadata', 'name')) ?? ''}`.trim();
    return outcome ? { ...outcome, unit, subject: subject() } : [];
  });
  if (outcomes.every(({ isPlain }) => isPlain)) return undefined;
  return { about: written.span, paragraphs: await summaryOf(view, outcomes) };
}

const LOSSES = { removed: 'removed', replaced: 'replaced with its list', deleted: 'deleted with its object' };

function outcomeOf(view: View, written: Written, landing: Landing): Outcome | undefined {
  const { fate, isPatch, deployed } = landing;
  if (fate.is !== 'kept') return { what: LOSSES[fate.is], because: 'by the patch at', places: [fate.by] };
  const { field, path, isMergeKey } = fate;
  const text = written.document.at(...written.path).string();
  if (text === undefined) return { what: 'kept', isPlain: true };

  const value = shownValue(view, String(path.at(-1)), field);
  const shown = (otherwise: string): Phrase => (value === undefined ? otherwise : { code: value });
  const isEqual = field.text()?.trimEnd() === text.trimEnd();
  if (!isSamePlace(field.origin, written.origin) && !(isMergeKey && isEqual))
    return { what: shown('another value'), because: isPatch ? 'overridden at' : 'set at', places: [field.origin] };

  // A number or boolean may be spelt in several ways, so only a variable can have changed it.
  if (isEqual || (typeof field.value !== 'string' && !text.includes('${')))
    return isPatch && !isMergeKey ? { what: 'takes effect' } : { what: 'unchanged', isPlain: true };
  // A parent substitutes in the text of an inline patch, before the unit that applies it does.
  const units = [deployed.unit, ...(written.origin.kind === 'embedded' ? [deployed.unit?.parent] : [])];
  const bindings = bindingsAt(view.world, written.origin).filter(
    ({ unit, name }) => units.includes(unit) && text.includes(name),
  );
  return { what: shown('changed'), ...(bindings.length ? substitution(bindings) : renaming(landing, fate)) };
}

function substitution(bindings: readonly Binding[]): Omit<Outcome, 'what'> {
  const unset = bindings.find(({ variable }) => !variable);
  if (!unset)
    return { because: 'substituted from', places: bindings.flatMap(({ variable }) => variable?.at.origin ?? []) };
  return { because: `where ${isOpen(unset) ? 'nothing in view sets' : 'nothing sets'} ${unset.name}` };
}

/** A ConfigMap or Secret that cannot be seen, or a webhook, may yet set it. */
const isOpen = ({ unit: { substitution } }: Binding) => substitution.unseen.length > 0 || !!substitution.injector;

function renaming({ deployed }: Landing, { path }: Extract<Fate, { is: 'kept' }>): Omit<Outcome, 'what'> {
  const renames = path.join('.') === 'metadata.name' ? (deployed.object.provenance.renames ?? []) : [];
  const places: Origin[] = renames.flatMap(({ by, at }) => (by === 'hash' ? [] : at));
  if (places.length) return { because: 'renamed at', places };
  return { because: renames.length ? 'with the hash of its content' : undefined };
}

/** For a variable in a text of many lines, or in a file that a generator reads. */
async function aboutVariable(cursor: Cursor): Promise<Hover | undefined> {
  const about = variableAt(cursor);
  if (!about?.name) return undefined;
  const view = await cursor.view();
  const outcomes = bindingsOf(view.world, cursor, about.name).map((binding): UnitOutcome => {
    const { unit, name, variable } = binding;
    if (!variable) return { unit, what: isOpen(binding) ? 'set by nothing in view' : 'not set' };
    const value = isUnknown(variable.value) ? undefined : shownValue(view, name, variable.at.withValue(variable.value));
    return { unit, what: value ? { code: value } : 'a hidden value', because: 'set at', places: [variable.at.origin] };
  });
  return outcomes.length ? { about, paragraphs: await summaryOf(view, outcomes) } : undefined;
}
