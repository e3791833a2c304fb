import { maySelect } from '../../../kube/selector.ts';
import type { Field, Mapping } from '../../../model/field.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { causedBy } from '../../../model/write.ts';
import { entry } from '../../../render/gotemplate/data.ts';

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
