/** Which keys a ConfigMap or Secret has, where the repository settles that. */

import { memoize } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { isUnknown } from '../../model/unknown.ts';
import { fieldsAt } from './mention.ts';
import { CERTIFICATE_GROUP, SECRETS_GROUP } from './references.ts';

const keysIn = (...mappings: Field[]): string[] => mappings.flatMap((data) => data.entries().map(([key]) => key));

export const creationPolicyOf = (externalSecret: KubeObject): string =>
  externalSecret.at('spec', 'target', 'creationPolicy').text() ?? 'Owner';

/** `Merge` adds keys to a Secret that is there, and `None` writes nothing. */
export const writesAllKeys = (externalSecret: KubeObject): boolean =>
  ['Owner', 'Orphan'].includes(creationPolicyOf(externalSecret));

/** Follows `ApplyTemplate` of External Secrets: a template's keys replace those that were fetched. */
function ofExternalSecret(spec: Field): string[] | undefined {
  const template = spec.at('target', 'template');
  if (template.at('templateFrom').items().length) return undefined;
  const templated = keysIn(template.at('data'));
  if (templated.length && template.at('mergePolicy').value !== 'Merge') return templated;
  const fetched = fieldsAt(spec, 'data', '*', 'secretKey').flatMap((key) => key.text() ?? []);
  return spec.at('dataFrom').items().length ? undefined : [...templated, ...fetched];
}

function declaredBy(object: KubeObject): string[] | undefined {
  const spec = object.at('spec');
  if (object.is(SECRETS_GROUP, 'ExternalSecret')) return writesAllKeys(object) ? ofExternalSecret(spec) : undefined;
  if (object.is('bitnami.com', 'SealedSecret')) return keysIn(spec.at('encryptedData'), spec.at('template', 'data'));
  if (object.is(CERTIFICATE_GROUP, 'Certificate')) {
    const hasMore = spec.at('keystores').present || spec.at('additionalOutputFormats').present;
    return hasMore ? undefined : ['tls.crt', 'tls.key', 'ca.crt'];
  }
  if (object.group || object.at('type').value === 'kubernetes.io/service-account-token') return undefined;
  return keysIn(object.at('data'), object.at('stringData'), object.at('binaryData'));
}

/** The keys that its manifest gives it. `undefined` if a store or a variable decides, or it is left for others to fill. */
export const keysOf = memoize((object: KubeObject): readonly string[] | undefined => {
  const keys = declaredBy(object);
  return keys?.length && !keys.some((key) => isUnknown(key) || key.includes('{{')) ? keys : undefined;
});
