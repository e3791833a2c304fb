import { isLabelValue, isQualifiedName } from '../../../kube/names.ts';
import { maySelect } from '../../../kube/selector.ts';
import type { Field, Mapping } from '../../../model/field.ts';
import type { Origin } from '../../../model/origin.ts';
import { buildFailure } from '../../../model/rendered.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { causedBy } from '../../../model/write.ts';
import { entry } from '../../../render/gotemplate/data.ts';
import { GUESSES } from '../../../tools/guesses.ts';

const TAKES_VALUES = new Map(Object.entries({ In: true, NotIn: true, Exists: false, DoesNotExist: false }));

/** Follows `LabelSelectorAsSelector`. Argo CD's copy, for parameters, takes any value. Throws a `Failure`. */
export function checkSelector(selector: Field, { ofLabels = false } = {}): void {
  const check = (text: string | undefined, isValid: (text: string) => boolean, what: string, at: Field | Origin) => {
    if (text === undefined || isValid(text) || mayBeFilledIn(text)) return;
    throw buildFailure(`"${text}" cannot be ${what} in a selector`, at);
  };
  const checkValue = (value: Field) => ofLabels && check(value.string(), isLabelValue, "a label's value", value);
  for (const [key, value] of selector.at('matchLabels').entries()) {
    check(key, isQualifiedName, 'a key', value.keyOrigin);
    checkValue(value);
  }
  for (const expression of selector.at('matchExpressions').items()) {
    const [key, operator, values] = [expression.at('key'), expression.at('operator'), expression.at('values')];
    check(key.string(), isQualifiedName, 'a key', key);
    check(operator.string(), (text) => TAKES_VALUES.has(text), 'an operator', operator);
    values.items().forEach(checkValue);
    const hasValues = values.items().length > 0;
    if (!values.unknown && TAKES_VALUES.get(operator.string() ?? '') === !hasValues)
      throw buildFailure(`the operator ${operator.value} ${hasValues ? 'takes no' : 'needs'} values`, operator);
  }
}

/** Another tool may replace it before the set is applied. */
const mayBeFilledIn = (text: string): boolean =>
  isUnknown(text) || text.includes('$') || GUESSES.placeholder.test(text) || GUESSES.foreignTemplateAction.test(text);

/** `maybe` when it turns on an unknown value. `labels` may be open. */
export function selects(selector: Field, labels: Mapping): 'yes' | 'no' | 'maybe' {
  const keys = [
    ...selector
      .at('matchLabels')
      .entries()
      .map(([key]) => key),
    ...selector
      .at('matchExpressions')
      .items()
      .map((expression) => expression.at('key').text() ?? ''),
  ];
  const read = Object.fromEntries(keys.map((key) => [key, entry(labels, key)]));
  if (!maySelect(selector, causedBy(selector, read))) return 'no';
  return isUnknown(JSON.stringify([selector.value, read])) ? 'maybe' : 'yes';
}
