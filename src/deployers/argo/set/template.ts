import { memoize } from '../../../base/collections.ts';
import { isEmptyValue } from '../../../kube/argo-application.ts';
import { type Field, isMapping } from '../../../model/field.ts';
import { KubeObject } from '../../../model/object.ts';
import type { Path } from '../../../model/origin.ts';
import { causedBy, setIn, withEntries } from '../../../model/write.ts';
import { type Interpolator, withoutNulls } from './dialect.ts';
import { isEmpty, type Parameters } from './parameters.ts';

/** A generator's own template wins over the set's, wherever it is not empty. */
export const templateOf = (set: KubeObject, generator: Field): Field =>
  mergedTemplate(set.at('spec', 'template'), generator.at('template'));

/** To mergo, `valuesObject` is one string of JSON. */
function mergedTemplate(main: Field, own: Field, name?: string): Field {
  if (name === 'valuesObject') return own.ifPresent() ?? main;
  if (!own.present || (isEmptyValue(own) && main.present)) return main;
  if (!isMapping(own.value) || !isMapping(main.value)) return own;
  return withEntries(
    main,
    own.entries().map(([key, field]) => [key, mergedTemplate(main.at(key), field, key)]),
  );
}

/** The Application for one set of parameters, before `templatePatch`. */
export function instantiate(
  set: KubeObject,
  template: Field,
  { values }: Parameters,
  interpolator: Interpolator,
): KubeObject {
  const isRendered = !isEmpty(values);
  const metadata = template.at('metadata');
  const content = {
    apiVersion: set.at('apiVersion'),
    kind: causedBy(template, 'Application'),
    metadata: withEntries(isRendered ? interpolator.tree(metadata, values) : metadata, [
      ['namespace', set.at('metadata', 'namespace')],
    ]),
    spec: isRendered ? interpolator.tree(copiedSpecOf(template), values) : template.at('spec'),
  };
  return new KubeObject(withEntries(template, Object.entries(content)));
}

/** So a null cannot remove a default of the chart, as it does in an Application. */
const copiedSpecOf = memoize((template: Field): Field => {
  const spec = template.at('spec');
  const sources: Path[] = [
    ['source'],
    ...spec
      .at('sources')
      .items()
      .map((_, index) => ['sources', index]),
  ];
  return sources
    .map((source) => [...source, 'helm', 'valuesObject'])
    .filter((path) => spec.at(...path).present)
    .reduce((result, path) => setIn(result, path, withoutNulls(spec.at(...path))), spec);
});
