/** Helps wherever values are written for a chart. */
import { uniqueBy } from '../../base/collections.ts';
import { type Span, splice } from '../../base/span.ts';
import { Field } from '../../model/field.ts';
import { fileOf, startOf } from '../../model/origin.ts';
import type { Unit } from '../../model/world.ts';
import { type YamlCursor, yamlCursorAt } from '../../yaml/cursor.ts';
import { printScalar } from '../../yaml/print.ts';
import type { Assistant, Completion, Cursor, View } from '../assistant.ts';
import { spansOf } from '../places.ts';
import { assignedKeyAt } from './assignments.ts';
import { keysBelow, scalarsFor } from './completions.ts';
import { hoverOn } from './hover.ts';
import { readersOf } from './readers.ts';
import { type ChartValue, releasesIn, type UnitRelease, valueIdOf } from './releases.ts';
import { stepsTo, VALUES_KEY, valuesAt } from './sites.ts';
import { mayBeTemplate } from './templates.ts';

const MAX_CHARTS = 25;
/** Stands for what is being typed. */
const PROBE = 'synclintProbe';

export const valuesAssistant: Assistant = {
  async definitions(cursor) {
    const found = await valuesNamedAt(cursor);
    if (!found) return [];
    const values = uniqueBy(found.values, valueIdOf);
    const places = await spansOf(found.view, values.slice(0, MAX_CHARTS).flatMap(readersOf));
    return places.map((to) => ({ from: found.span, to }));
  },

  async hover(cursor) {
    const found = await valuesNamedAt(cursor);
    return found && hoverOn(found.view, found.span, found.values);
  },

  async completions(cursor) {
    if (mayBeTemplate(cursor)) return [];
    const at = yamlAt(cursor);
    const view = await cursor.view(at?.repaired);
    const assigned = assignedKeyAt(view, cursor);
    if (!assigned) return at ? completionsInYaml(cursor, view, at) : [];
    return keysBelow(view, assigned.parents, () => true).map(({ isCollection: _, ...choice }) => ({
      ...choice,
      replaces: assigned.span,
      text: choice.label.replace(/[.,=[]/g, '\\$&'),
    }));
  },
};

/** helmfile also reads values from `.gotmpl` files, and a script's flags are no YAML. */
const yamlAt = ({ file, text, offset }: Cursor): YamlCursor | undefined =>
  /\.(?:ya?ml|json|gotmpl)$/.test(file) ? yamlCursorAt(text, offset) : undefined;

const innermost = (at: YamlCursor): YamlCursor => (at.inner ? innermost(at.inner) : at);

async function valuesNamedAt(cursor: Cursor): Promise<{ view: View; span: Span; values: ChartValue[] } | undefined> {
  if (mayBeTemplate(cursor)) return undefined;
  const at = yamlAt(cursor);
  const view = await cursor.view(at?.repaired);
  const assigned = assignedKeyAt(view, cursor);
  if (assigned?.word) {
    const values = assigned.parents.map((parent) => ({ ...parent, keys: [...parent.keys, assigned.word] }));
    return { view, span: assigned.span, values };
  }
  if (!at) return undefined;
  const { span, word } = innermost(at);
  if (!word || cursor.text.slice(span.start, span.end).includes('\n')) return undefined;
  const values = valuesAt(view, { file: cursor.file, steps: stepsTo(at) });
  return { view, span, values: values.filter(({ keys }) => keys.length && !keys.includes('<<')) };
}

async function completionsInYaml(cursor: Cursor, view: View, outer: YamlCursor): Promise<Completion[]> {
  const { file, text } = cursor;
  const at = innermost(outer);
  const { on, span, path, word } = at;
  if (text.slice(span.start, span.end).includes('\n')) return [];
  const steps = stepsTo(outer);
  const isQuoted = /["']/.test(text.charAt(span.start - 1));
  const needsColon = on === 'item' || at.isBare;
  const address = { file, steps: on === 'key' ? steps.slice(0, -1) : steps };
  let [seen, values] = [view, valuesAt(view, address)];
  // What is still empty has no origin, so the repository is built with something in this place.
  if (!values.length && mayHoldValues(view, file, outer)) {
    seen = await cursor.view(splice(text, [{ ...span, text: needsColon ? `${PROBE}: x` : PROBE }]));
    values = valuesAt(seen, address);
  }
  const scalars = on === 'key' ? [] : scalarsFor(values, span, isQuoted);
  if (on === 'value') return scalars;
  const siblings = new Field(at.root, startOf(file)).at(...(on === 'key' ? path.slice(0, -1) : path));
  const isWanted = (key: string) => key !== PROBE && (key === word || siblings.at(key).value === undefined);
  const keys = keysBelow(seen, values, isWanted).map(({ isCollection, ...choice }): Completion => {
    const colon = needsColon && !isQuoted ? (isCollection ? ':' : ': ') : '';
    return { ...choice, replaces: span, text: (isQuoted ? choice.label : printScalar(choice.label)) + colon };
  });
  return [...scalars, ...keys];
}

/** Building again is slow, so it is tried only in a likely place of a file that leads to a chart. */
function mayHoldValues({ world }: View, file: string, at: YamlCursor): boolean {
  const isManifest = new Field(at.root, startOf(file)).at('kind').present;
  const isUnderValues = stepsTo(at)
    .slice(0, -1)
    .some((step) => VALUES_KEY.test(String(step)) || step === 'value' || step === 'data');
  const reads = (unit: Unit | undefined): boolean =>
    unit !== undefined &&
    (unit.inputs.includes(file) || fileOf(unit.declaredAt) === file || (isUnderValues && reads(unit.parent)));
  const isSource = ({ unit }: UnitRelease) => reads(unit) || (!isManifest && unit.parent?.inputs.includes(file));
  return (isUnderValues || !isManifest) && releasesIn(world).some(isSource);
}
