/** Names that are handed to something whose doings are not in view: an operator, a script or a remote chart. */

import { memoize } from '../../base/collections.ts';
import { isYamlFile } from '../../base/path.ts';
import { isBuiltInGroup } from '../../kube/kinds.ts';
import { containersOf, isJob } from '../../kube/pods.ts';
import type { Field } from '../../model/field.ts';
import { isObject, type KubeObject } from '../../model/object.ts';
import type { Cluster, Unit } from '../../model/world.ts';
import { GUESSES } from '../../tools/guesses.ts';
import { commandOf, initContainersOf } from './containers.ts';
import { fieldsAt } from './mention.ts';
import { referencesOf } from './references.ts';
import { secretWrittenBy } from './writers.ts';

/** The words of a text that could be names. Those of an absolute path, a URL or an image are not. */
const namesInText = (text: string): string[] =>
  text.split(/[^\w./-]+/).flatMap((word) => (/^\/|\..*\//.test(word) ? [] : word.split('/')));

/** Keys under which a word is never the name of an object that is used or made. */
const NO_NAMES = /^(.*namespace|.*labels|chart(Ref)?|sourceRef|dependsOn|healthChecks|image)$/i;

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => (NO_NAMES.test(key) ? [] : stringsIn(child)));
}

const namesUnder = (...fields: Field[]): string[] =>
  fields.flatMap(({ value }) => stringsIn(value)).flatMap(namesInText);

/**
 * Whether all the names in an object are accounted for: by the tables of references and writers, or by the unit that it
 * declares.
 */
const isUnderstood = (cluster: Cluster, object: KubeObject): boolean =>
  isBuiltInGroup(object.group) ||
  object.kind === 'CustomResourceDefinition' ||
  referencesOf(object).length > 0 ||
  secretWrittenBy(object) !== undefined ||
  cluster.declaredBy(object).length > 0;

/** The custom resources whose operators may make objects of their own. */
export const operatedIn = memoize((cluster: Cluster): readonly KubeObject[] =>
  cluster.objects.filter((object) => !isUnderstood(cluster, object) && !object.group.endsWith('fluxcd.io')),
);

export const namesInSpec = memoize((object: KubeObject) => new Set(namesUnder(object.at('spec'))));

const textsOf = (container: Field): string[] => [
  commandOf(container),
  ...fieldsAt(container, 'env', '*')
    .filter((variable) => GUESSES.objectNameVariable.test(variable.at('name').text() ?? ''))
    .flatMap((variable) => variable.at('value').text() ?? []),
];

/**
 * The names that a Job or an init container is passed, or that a role allows writing to. Such an object may be made or
 * filled at run time.
 */
export const namesToWrite = memoize((object: KubeObject): ReadonlySet<string> => {
  const containers = isJob(object) || object.is('batch', 'CronJob') ? containersOf(object) : initContainersOf(object);
  const writable = fieldsAt(object, 'rules', '*').filter((rule) =>
    fieldsAt(rule, 'verbs', '*').some((verb) => /create|update|patch|\*/.test(verb.text() ?? '')),
  );
  return new Set([
    ...containers.flatMap(textsOf).flatMap(namesInText),
    ...namesUnder(...writable.map((rule) => rule.at('resourceNames'))),
  ]);
});

/** The names of what a container, a role or an annotation may cause to be read through the API. */
export const namesToRead = memoize(
  (object: KubeObject): ReadonlySet<string> =>
    new Set([
      ...containersOf(object).flatMap(textsOf).flatMap(namesInText),
      ...namesUnder(
        ...fieldsAt(object, 'rules', '*', 'resourceNames'),
        ...object
          .at('metadata', 'annotations')
          .entries()
          .flatMap(([key, value]) => (/secret|configmap/i.test(key) ? value : [])),
      ),
    ]),
);

/** The names in the values that a unit gives to a chart, inline or in files. */
export const namesInValues = memoize((unit: Unit): ReadonlySet<string> => {
  const { inlineValues, readsValueFiles } = unit.rendering();
  const { repository } = unit.cluster.world;
  const documents = (readsValueFiles ? unit.inputs : [])
    .filter((file) => isYamlFile(file) && !/(^|\/)(templates\/|Chart\.yaml$)/.test(file))
    .flatMap((file) => repository.documentsOf(file) ?? [])
    .flatMap((document) => (isObject(document) ? document.at('helmCharts') : document));
  return new Set(namesUnder(...inlineValues, ...documents));
});
