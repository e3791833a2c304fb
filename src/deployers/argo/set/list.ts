import { type Field, isMapping, type Mapping } from '../../../model/field.ts';
import { attempt, buildFailure, Failure } from '../../../model/rendered.ts';
import { parseEmbedded } from '../../../yaml/parse.ts';
import { type Expansion, type Generator, unseen } from './expansion.ts';
import { flattened, type Parameters, parameters } from './parameters.ts';

export const list: Generator = (expansion, settings) => {
  const elements = settings.at('elements');
  if (elements.present && !Array.isArray(elements.value)) throw buildFailure('elements must be a list', elements);
  const valuesOf = expansion.interpolator.goTemplate ? mappingIn : stringsIn;
  return [
    ...elements.items().map((element) => fromElement(element, valuesOf(element))),
    ...fromYaml(expansion, settings.at('elementsYaml')),
  ];
};

const fromElement = (element: Field, values: Mapping): Parameters =>
  parameters(values, { elements: [{ at: element.origin, label: 'generated from this element' }] });

function fromYaml(expansion: Expansion, text: Field): Parameters[] {
  const elements = attempt(() => {
    const [first] = parseEmbedded(text, 'kubectl');
    if (first?.present && !Array.isArray(first.value)) throw buildFailure('elementsYaml must hold a list', text);
    return first?.items().map((element) => fromElement(element, mappingIn(element))) ?? [];
  });
  if (!(elements instanceof Failure)) return elements;
  if (!text.unknown) throw elements;
  const reason = 'the elements of a list generator depend on a value that is not known';
  return [unseen(expansion, { reason, remedy: 'commit what gives the value', at: text.origin })];
}

function mappingIn(element: Field): Mapping {
  if (!element.present) return {};
  if (!isMapping(element.value)) throw buildFailure('an element of a list generator must be a mapping', element);
  return element.value;
}

function stringsIn(element: Field): Mapping {
  const values = mappingIn(element);
  const nested = element.at('values');
  if (nested.present && !isMapping(nested.value) && !nested.unknown)
    throw buildFailure('without goTemplate, values in a list element must be a mapping', nested);
  const fields = element
    .entries()
    .flatMap(([key, field]) =>
      key === 'values' && isMapping(field.value) ? field.entries() : [[key, field] as const],
    );
  const [key, other] = fields.find(([, field]) => field.string() === undefined) ?? [];
  if (!other) return flattened(values);
  const remedy = other.text() === undefined ? 'set goTemplate: true' : 'quote it';
  throw buildFailure(`without goTemplate, ${key} in a list element must be a string; ${remedy}`, other);
}
