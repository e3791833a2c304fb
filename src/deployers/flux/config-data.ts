import { fromBase64 } from '../../base/text.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject, Reference } from '../../model/object.ts';
import { isUnknown, unknownValue } from '../../model/unknown.ts';
import type { Cluster } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import { isCiphertext, isEncryptedFile } from '../../render/kustomize/sops.ts';
import { isMarked } from '../../tools/flux/markers.ts';
import { isFilledByOperator } from '../../tools/secret-operators.ts';

/** What an entry of `substituteFrom` or `valuesFrom` names. It is always in the referrer's namespace. */
export const configReference = (entry: Field, referrer: KubeObject): Reference => ({
  group: '',
  kind: entry.at('kind').text() ?? '',
  namespace: referrer.namespace,
  name: entry.at('name').text() ?? '',
});

/** For messages about such an entry: `Secret vars`. */
export const configTitle = (entry: Field): string => `${entry.at('kind').text()} ${entry.at('name').text()}`;

export function findIn(cluster: Cluster, reference: Reference): KubeObject | undefined {
  const lookup = cluster.find(reference);
  return lookup.is === 'found' ? lookup.object : undefined;
}

/** The entries of a ConfigMap or Secret as plain text. What is still encrypted is unknown. */
export function dataOf(object: KubeObject): Map<string, Field> {
  const secret = object.kind === 'Secret';
  const read = (section: string, encoded: boolean) =>
    object
      .at(section)
      .entries()
      .map(([key, field]): [string, Field] => {
        const text = field.text() ?? '';
        const plain = encoded && !isUnknown(text) && !isCiphertext(text) ? fromBase64(text) : text;
        return [
          key,
          causedBy(field, isCiphertext(plain) || isEncryptedFile(plain) ? unknownValue(`\${${key}}`) : plain),
        ];
      });
  return new Map([...read('data', secret), ...(secret ? read('stringData', false) : [])]);
}

/** Whether the object in the cluster may have keys that its manifest lacks. */
export const mayHoldMore = (object: KubeObject): boolean =>
  isFilledByOperator(object) ||
  ['ifnotpresent', 'merge', 'ignore'].some((value) => isMarked(object, 'ssa', value)) ||
  isMarked(object, 'reconcile', 'disabled');
