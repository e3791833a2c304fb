/** helmfile decodes into Go structs, so the type of a field decides how its scalar is read. */
import type { Field } from '../../../model/field.ts';
import type { Path } from '../../../model/origin.ts';
import { causedBy, setIn } from '../../../model/write.ts';

const RELEASE = '(?:releases|templates)/[^/]+';
const STRING = new RegExp(
  String.raw`^(?:commonLabels/.*|${RELEASE}/(?:name|namespace|version|labels/.*|set\w*/\d+/(?:value|values/\d+)))$`,
);
const BOOLEAN = new RegExp(
  `^(?:helmDefaults|${RELEASE})/(?:installed|wait|waitForJobs|atomic|rollbackOnFailure|force|reuseValues|skipSchemaValidation)$`,
);

/** What a Go `bool` makes of a word, if it takes it. */
export function booleanIn(text: string | undefined): boolean | undefined {
  const word = text?.trim() ?? '';
  return /^(?:true|y|yes|on)$/i.test(word) || (/^(?:false|n|no|off)$/i.test(word) ? false : undefined);
}

/** A document in which `version: 1.10` is a string, and `wait: yes` a boolean. `written` gives the text of a scalar. */
export function withGoTypes(document: Field, written: (field: Field, path: Path) => string | undefined): Field {
  let result = document;
  for (const [path, field] of document.leaves()) {
    const { value } = field;
    const place = path.join('/');
    const typed =
      typeof value === 'string'
        ? BOOLEAN.test(place)
          ? booleanIn(value)
          : undefined
        : field.text() !== undefined && STRING.test(place)
          ? written(field, path)
          : undefined;
    if (typed !== undefined) result = setIn(result, path, causedBy(field, typed));
  }
  return result;
}
