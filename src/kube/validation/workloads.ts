/** After the validation packages of the `apps` group, and `ValidateReplicationControllerSpec`. */
import type { DaemonSetSpec, DeploymentSpec, ReplicaSetSpec, StatefulSetSpec } from 'kubernetes-types/apps/v1.js';
import type { PodTemplateSpec, ReplicationControllerSpec } from 'kubernetes-types/core/v1.js';
import { isMapping } from '../../model/field.ts';
import { isEmptySelector, maySelect } from '../selector.ts';
import { validateClaimSpec } from './claims.ts';
import type { Faults } from './faults.ts';
import { DNS_LABEL } from './formats.ts';
import { validateLabels, validateSelector } from './metadata.ts';
import { amountOf, validateShare, validateSurge } from './numbers.ts';
import { validatePodTemplate } from './pods.ts';
import type { TypedField } from './typed-field.ts';

const DEFAULT_PROGRESS_DEADLINE = 600;

export function validateDeployment(faults: Faults, spec: TypedField<DeploymentSpec>): void {
  validateReplicaSet(faults, spec);
  faults.notNegative(spec.at('revisionHistoryLimit'));
  const [type, rolling] = [spec.at('strategy', 'type'), spec.at('strategy', 'rollingUpdate')];
  const [unavailable, surge] = [rolling.at('maxUnavailable'), rolling.at('maxSurge')];
  if (type.value === 'Recreate') faults.forbid(rolling, 'with type Recreate', type);
  validateShare(faults, unavailable);
  validateSurge(faults, surge);
  if (amountOf(unavailable) === 0 && amountOf(surge) === 0)
    faults.mustBe(unavailable, 'above 0 when maxSurge is 0', surge);

  const [deadline, ready] = [spec.at('progressDeadlineSeconds'), spec.at('minReadySeconds')];
  const least = ready.number() ?? 0;
  if ((deadline.number() ?? Number.NaN) <= least) faults.mustBe(deadline, `above minReadySeconds, ${least}`, ready);
  else if (!deadline.present && least >= DEFAULT_PROGRESS_DEADLINE)
    faults.mustBe(ready, `below progressDeadlineSeconds, ${DEFAULT_PROGRESS_DEADLINE} by default`, deadline);
}

export function validateReplicaSet(faults: Faults, spec: TypedField<ReplicaSetSpec>, claims: TypedField[] = []): void {
  const [selector, template] = [spec.at('selector'), spec.at('template')];
  const labels = template.at('metadata', 'labels');
  faults.notNegative(spec.at('replicas'), spec.at('minReadySeconds'));
  validateSelector(faults, selector);
  validateLastingPods(faults, template, claims);
  if (!selector.present) return;
  if (isEmptySelector(selector)) {
    const keys = ['matchLabels', 'matchExpressions'] as const;
    if (keys.every((key) => !selector.at(key).isSet || isMapping(selector.at(key).value)))
      faults.noChoice(selector, keys);
  } else if (template.present && !maySelect(selector, labels))
    addMismatch(faults, selector.at('matchLabels'), selector, labels);
}

export function validateDaemonSet(faults: Faults, spec: TypedField<DaemonSetSpec>): void {
  validateReplicaSet(faults, spec);
  faults.notNegative(spec.at('revisionHistoryLimit'));
  const [type, rolling] = [spec.at('updateStrategy', 'type'), spec.at('updateStrategy', 'rollingUpdate')];
  if (type.isSet && type.value !== 'RollingUpdate') return;
  const [unavailable, surge] = [rolling.at('maxUnavailable'), rolling.at('maxSurge')];
  validateShare(faults, unavailable);
  validateShare(faults, surge);
  const [mayStop, mayAdd] = [unavailable.present ? amountOf(unavailable) : 1, surge.present ? amountOf(surge) : 0];
  if (mayStop && mayAdd) faults.mustBe(surge, '0 unless maxUnavailable is 0', unavailable);
  if (mayStop === 0 && mayAdd === 0) faults.mustBe(unavailable, 'above 0 when maxSurge is 0', surge);
}

export function validateStatefulSet(faults: Faults, spec: TypedField<StatefulSetSpec>): void {
  const templates = spec.at('volumeClaimTemplates');
  validateReplicaSet(faults, spec, [templates, ...templates.items().map((claim) => claim.at('metadata', 'name'))]);
  for (const claim of templates.items()) validateClaimSpec(faults, claim.at('spec'));
  if (faults.since('1.33')) faults.format(spec.at('serviceName'), DNS_LABEL);
  const [type, rolling] = [spec.at('updateStrategy', 'type'), spec.at('updateStrategy', 'rollingUpdate')];
  if (type.value === 'OnDelete') faults.forbid(rolling, 'with type OnDelete', type);
  faults.notNegative(rolling.at('partition'), spec.at('ordinals', 'start'));
  for (const key of ['whenDeleted', 'whenScaled'] as const)
    faults.among(spec.at('persistentVolumeClaimRetentionPolicy', key), ['Retain', 'Delete']);
}

export function validateReplicationController(faults: Faults, spec: TypedField<ReplicationControllerSpec>): void {
  const [selector, template] = [spec.at('selector'), spec.at('template')];
  const labels = template.at('metadata', 'labels');
  faults.notNegative(spec.at('replicas'), spec.at('minReadySeconds'));
  faults.require(template);
  validateLabels(faults, selector);
  validateLastingPods(faults, template, []);
  if (!template.present) return;
  // The pod's labels are the default selector.
  if (!selector.entries().length && !labels.entries().length && !labels.unknown) faults.require(selector);
  if (!maySelect(selector.withValue({ matchLabels: selector.value }), labels))
    addMismatch(faults, selector, selector, labels);
}

/** Names the first label that the pods lack, unless an expression is what fails. */
function addMismatch(
  faults: Faults,
  wanted: TypedField<Record<string, string>>,
  selector: TypedField,
  labels: TypedField<Record<string, string>>,
) {
  if (labels.present && !isMapping(labels.value)) return;
  const lacking = wanted
    .entries()
    .find(([key, { value }]) => !maySelect(selector.withValue({ matchLabels: { [key]: value } }), labels));
  if (!lacking) faults.add('podsNotSelected', selector, { other: labels });
  else {
    const [key, field] = lacking;
    const label = labels.at(key);
    faults.add('podsNotSelected', field, { detail: `${key}: ${field.text()}`, other: label.present ? label : labels });
  }
}

function validateLastingPods(faults: Faults, template: TypedField<PodTemplateSpec>, claims: TypedField[]): void {
  const policy = template.at('spec', 'restartPolicy');
  validatePodTemplate(faults, template, claims);
  faults.among(policy, ['Always']);
  faults.forbid(template.at('spec', 'activeDeadlineSeconds'), 'outside a Job or Pod');
}
