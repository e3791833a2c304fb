import type { LabelSelector, ObjectMeta } from 'kubernetes-types/meta/v1.js';
import { type KubeObject, kindId } from '../../model/object.ts';
import { knownScope } from '../kinds.ts';
import { isDnsSubdomain, isLabelValue, MAX_LABEL, MAX_NAME } from '../names.ts';
import type { Faults } from './faults.ts';
import {
  ANNOTATION_KEY,
  DNS_LABEL,
  type Format,
  LABEL_VALUE,
  PATH_SEGMENT,
  QUALIFIED_NAME,
  SERVICE_NAME,
} from './formats.ts';
import type { TypedField } from './typed-field.ts';

type Labels = TypedField<Record<string, string>>;

/** The kinds whose names are not DNS subdomains. */
const NAME_FORMATS: Readonly<Record<string, readonly Format[]>> = {
  '/Namespace': [DNS_LABEL],
  '/Service': SERVICE_NAME,
  '/Event': [PATH_SEGMENT],
  'apps/StatefulSet': [DNS_LABEL],
  'policy/PodDisruptionBudget': [PATH_SEGMENT],
  'networking.k8s.io/IPAddress': [PATH_SEGMENT],
  'storage.k8s.io/CSIDriver': [PATH_SEGMENT],
};

/** Groups with their own rules, and those of aggregated servers, which may have any. */
const FREELY_NAMED =
  /^(rbac\.authorization|certificates|apiregistration)\.k8s\.io$|\.openshift\.io$|^projectcalico\.org$/;

const STANDARD_FINALIZERS = ['kubernetes', 'orphan', 'foregroundDeletion'];

const BUILT_IN_FINALIZER: Format = {
  noun: 'a finalizer with a domain',
  advice: 'write it as example.com/name',
  test: (text) => QUALIFIED_NAME.test(text) && (text.includes('/') || STANDARD_FINALIZERS.includes(text)),
};

/** After `ValidateObjectMetaAccessor`, and `ValidateObjectMeta` for the core kinds. */
export function validateMetadata(faults: Faults, object: KubeObject, metadata: TypedField<ObjectMeta>): void {
  validateName(faults, object, metadata);
  // The server clears the namespace of a cluster-scoped object, and a custom kind may be one.
  if (knownScope(object.group, object.kind) === 'namespaced') faults.format(metadata.at('namespace'), DNS_LABEL);
  validateTemplateMetadata(faults, metadata);
  const isCore = ['', 'apps', 'batch'].includes(object.group);
  for (const finalizer of metadata.at('finalizers').items())
    faults.filledAs(finalizer, isCore ? BUILT_IN_FINALIZER : QUALIFIED_NAME);
  for (const owner of metadata.at('ownerReferences').items())
    faults.filled(owner.at('apiVersion'), owner.at('kind'), owner.at('name'), owner.at('uid'));
  for (const key of ['resourceVersion', 'uid', 'managedFields'] as const) {
    const field = metadata.at(key);
    if (field.isSet && field.value !== '0') faults.add('pasted', field);
  }
}

function validateName(faults: Faults, object: KubeObject, metadata: TypedField<ObjectMeta>): void {
  const field = metadata.at('name');
  const name = field.string();
  if (!metadata.at('generateName').isSet) faults.require(field);
  if (!name) return;
  const formats = NAME_FORMATS[kindId(object)] ?? (FREELY_NAMED.test(object.group) ? [PATH_SEGMENT] : undefined);
  const limit = longestName(object);
  if (formats) for (const format of formats) faults.format(field, format);
  else if (!isDnsSubdomain(name)) faults.add('nameSyntax', field);
  else if (name.length > limit) faults.add('nameLength', field, { limit });
}

/** A CronJob's Jobs get a suffix of eleven characters. */
const MAX_CRON_JOB_NAME = 52;

function longestName(object: KubeObject): number {
  if (object.is('batch', 'CronJob')) return MAX_CRON_JOB_NAME;
  if (!object.is('batch', 'Job')) return MAX_NAME;
  const manual = object.at('spec', 'manualSelector');
  return manual.value === true || manual.unknown ? MAX_NAME : MAX_LABEL;
}

/** Labels and annotations: all that is checked of a template's metadata. */
export function validateTemplateMetadata(faults: Faults, metadata: TypedField<ObjectMeta>): void {
  for (const [detail, field] of metadata.at('labels').entries()) {
    const text = field.string() ?? '';
    faults.key(field, QUALIFIED_NAME);
    if (!isLabelValue(text)) faults.add('labelSyntax', field, { detail });
    else if (text.length > MAX_LABEL) faults.add('labelLength', field, { detail, limit: MAX_LABEL });
  }
  for (const [, field] of metadata.at('annotations').entries()) faults.key(field, ANNOTATION_KEY);
}

/** After `ValidateLabels`, for labels that select. */
export function validateLabels(faults: Faults, labels: Labels): void {
  for (const [, field] of labels.entries()) {
    faults.key(field, QUALIFIED_NAME);
    faults.format(field, LABEL_VALUE);
  }
}

/** After `ValidateLabelSelector`. */
export function validateSelector(faults: Faults, selector: TypedField<LabelSelector>): void {
  if (!selector.present) return;
  validateLabels(faults, selector.at('matchLabels'));
  for (const expression of selector.at('matchExpressions').items()) {
    faults.among(expression.at('operator'), ['In', 'NotIn', 'Exists', 'DoesNotExist']);
    validateRequirement(faults, expression);
    for (const value of expression.at('values').items()) faults.format(value, LABEL_VALUE);
  }
}

/** What a label selector's expression and a node selector's have in common. */
export function validateRequirement(
  faults: Faults,
  expression: TypedField<{ key: string; operator: string; values?: string[] }>,
): void {
  const [operator, values] = [expression.at('operator'), expression.at('values')];
  faults.filledAs(expression.at('key'), QUALIFIED_NAME);
  faults.filled(operator);
  if (operator.value === 'Exists' || operator.value === 'DoesNotExist')
    faults.forbid(values, `with operator ${operator.value}`, operator);
  else if (['In', 'NotIn', 'Gt', 'Lt'].includes(operator.string() ?? ''))
    faults.require(values, `operator ${operator.value}`, operator);
}
