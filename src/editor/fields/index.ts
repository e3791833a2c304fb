/** On hover, what a field finally becomes in each unit, and which line makes it so. */
import type { Field } from '../../model/field.ts';
import { isSamePlace, type Origin, type Path } from '../../model/origin.ts';
import { isUnknown } from '../../model/unknown.ts';
import { yamlCursorAt } from '../../yaml/cursor.ts';
import type { Assistant, Cursor, Hover, View } from '../assistant.ts';
import { unitsFailingWith } from './deployed.ts';
import { effectsOf } from './effects.ts';
import { type Landing, landingsOf } from './landings.ts';
import { shownTitle, shownValue } from './secrecy.ts';
import { type Outcome, summaryOf, type UnitOutcome } from './summary.ts';
import { type Binding, bindingsAt, bindingsOf, variableAt } from './variables.ts';
import { layersAt, type Written } from './written.ts';

export const fields: Assistant = {
  hover: async (cursor) => (await aboutField(cursor)) ?? aboutVariable(cursor),
};

async function aboutField(cursor: Cursor): Promise<Hover | undefined> {
  const [written] = layersAt(cursor.file, yamlCursorAt(cursor.text, cursor.offset));
  if (!written?.word || cursor.text.slice(written.span.start, written.span.end).includes('\n')) return undefined;
  const view = await cursor.view();
  const outcomes: UnitOutcome[] = [];
  for (const landing of landingsOf(view.world, written)) {
    const { unit, object } = landing.deployed;
    const outcome = unit && (await outcomeOf(view, written, landing));
    if (outcome) outcomes.push({ ...outcome, unit, subject: shownTitle(view.world, object) });
  }
  outcomes.push(...(await effectsOf(view, written)));
  if (isScalarOfObject(written))
    for (const unit of unitsFailingWith(view.world, written.file)) outcomes.push({ ...NOT_BUILT, unit });
  if (outcomes.every(({ what }) => what === KEPT.what)) return undefined;
  const isFallback = outcomes.every(({ isPlain }) => isPlain);
  return { about: written.span, paragraphs: await summaryOf(view, outcomes), isFallback };
}

const isScalarOfObject = ({ document, path }: Written): boolean =>
  document.at('metadata').present && document.at(...path).string() !== undefined;

type Cause = Pick<Outcome, 'because' | 'places'>;

const UNCHANGED = { what: 'unchanged', isPlain: true };
/** Said of a mapping or a list, whose parts may yet change. */
const KEPT = { what: 'kept', isPlain: true };
const NOT_BUILT = { what: 'not known', because: 'where the build fails', isPlain: true };
const LOSSES = { removed: 'removed', replaced: 'replaced with its list', deleted: 'deleted with its object' };

async function outcomeOf(view: View, written: Written, landing: Landing): Promise<Outcome | undefined> {
  const { fate, isPatch } = landing;
  if (fate.is !== 'kept') return { what: LOSSES[fate.is], because: 'by the patch at', places: [fate.by] };
  const { field, path, isMergeKey } = fate;
  const text = written.document.at(...written.path).string();
  if (text === undefined) return KEPT;

  const isOwn = isSamePlace(field.origin, written.origin);
  const isEqual = field.text()?.trimEnd() === text.trimEnd();
  // In a patch, such a key only says which item is meant.
  if (isMergeKey && isEqual) return isPatch ? KEPT : UNCHANGED;
  // A number or boolean may be spelt in several ways, so only a variable can have changed it.
  if (isOwn && (isEqual || (typeof field.value !== 'string' && !text.includes('${'))))
    return isPatch ? { what: 'takes effect' } : UNCHANGED;

  const code = await shownValue(view, String(path.at(-1)), field);
  if (!isOwn) return overriding(field, code, isEqual, isPatch);
  const cause = substitution(view, written, landing) ?? renaming(landing, path);
  // With no cause to give, it is a reference that follows a rename, or a value that SOPS decrypts.
  return cause || (code && !field.unknown) ? { what: code ? { code } : 'changed', ...cause } : undefined;
}

function overriding(field: Field, code: string | undefined, isEqual: boolean, isPatch: boolean): Outcome {
  const places = [field.origin];
  if (!code) return { what: 'overridden', because: 'at', places };
  if (isEqual) return { what: 'the same', because: 'set again at', places, poolsPlaces: true };
  return { what: { code }, because: isPatch ? 'overridden at' : 'set at', places };
}

function substitution({ world }: View, { origin, document, path }: Written, { deployed }: Landing): Cause | undefined {
  // A parent substitutes in the text of an inline patch, before the unit that applies it does.
  const units = [deployed.unit, ...(origin.kind === 'embedded' ? [deployed.unit?.parent] : [])];
  const text = document.at(...path).string() ?? '';
  const bindings = bindingsAt(world, origin).filter(({ unit, name }) => units.includes(unit) && text.includes(name));
  if (!bindings.length) return undefined;
  const unset = bindings.find(({ variable }) => !variable);
  if (!unset)
    return { because: 'substituted from', places: bindings.flatMap(({ variable }) => variable?.at.origin ?? []) };
  return { because: `where ${isOpen(unset) ? 'nothing in view sets' : 'nothing sets'} ${unset.name}` };
}

/** A ConfigMap or Secret that cannot be seen, or a webhook, may yet set it. */
const isOpen = ({ unit: { substitution } }: Binding) => substitution.unseen.length > 0 || !!substitution.injector;

function renaming({ deployed }: Landing, path: Path): Cause | undefined {
  const renames = path.join('.') === 'metadata.name' ? (deployed.object.provenance.renames ?? []) : [];
  const places: Origin[] = renames.flatMap(({ by, at }) => (by === 'hash' ? [] : at));
  if (places.length) return { because: 'renamed at', places };
  return renames.length ? { because: 'with the hash of its content' } : undefined;
}

/** For a variable in a text of many lines, or in a file that a generator reads. */
async function aboutVariable(cursor: Cursor): Promise<Hover | undefined> {
  const about = variableAt(cursor);
  if (!about?.name) return undefined;
  const view = await cursor.view();
  const outcomes = await Promise.all(
    bindingsOf(view.world, cursor, about.name).map((each) => outcomeOfVariable(view, each)),
  );
  return outcomes.length ? { about, paragraphs: await summaryOf(view, outcomes) } : undefined;
}

async function outcomeOfVariable(view: View, binding: Binding): Promise<UnitOutcome> {
  const { unit, name, variable } = binding;
  if (!variable) return { unit, what: isOpen(binding) ? 'set by nothing in view' : 'not set' };
  const source = { unit, because: 'set at', places: [variable.at.origin] };
  if (isUnknown(variable.value)) return { what: 'an unknown value', ...source };
  const code = await shownValue(view, name, variable.at.withValue(variable.value));
  return { what: code ? { code } : 'a hidden value', ...source };
}
