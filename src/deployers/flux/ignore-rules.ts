import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { targetMatches } from '../../render/kustomize/index.ts';

/** The JSON pointers of those rules in an `ignore` list that may select the object. */
export const ignoredPaths = (rules: Field, object: KubeObject): Field[] =>
  rules
    .items()
    .filter((rule) => !rule.at('target').present || targetMatches(rule.at('target'), object) !== false)
    .flatMap((rule) => rule.at('paths').items());
