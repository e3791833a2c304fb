import type { Field } from '../model/field.ts';
import { isUnknown, mayEqual } from '../model/unknown.ts';

export const isEmptySelector = (selector: Field): boolean =>
  !selector.at('matchLabels').entries().length && !selector.at('matchExpressions').items().length;

/** Whether a label selector could select `labels`. An unknown key or value is taken to match. */
export function maySelect(selector: Field, labels: Field): boolean {
  if (selector.unknown || labels.unknown || labels.entries().some(([key]) => isUnknown(key))) return true;
  const labelOf = (key: string) => (labels.at(key).value === null ? '' : labels.at(key).text());
  const hasLabel = ([key, wanted]: [string, Field]) =>
    isUnknown(key) || !wanted.present || mayEqual(labelOf(key), wanted.text());
  const meets = (expression: Field) => {
    const value = labelOf(expression.at('key').text() ?? '');
    const values = expression.at('values').items();
    const outcomes: Record<string, boolean> = {
      In: values.some((wanted) => mayEqual(value, wanted.text())),
      NotIn: isUnknown(value) || values.every((wanted) => wanted.text() !== value),
      Exists: value !== undefined,
      DoesNotExist: value === undefined,
    };
    return expression.at('key').unknown || outcomes[expression.at('operator').string() ?? ''] !== false;
  };
  return selector.at('matchLabels').entries().every(hasLabel) && selector.at('matchExpressions').items().every(meets);
}
