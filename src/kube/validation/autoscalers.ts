/** After the validation package of the `autoscaling` group. */
import type { HorizontalPodAutoscalerSpec as SpecV1 } from 'kubernetes-types/autoscaling/v1.js';
import type {
  CrossVersionObjectReference,
  HorizontalPodAutoscalerSpec,
  HPAScalingRules,
  MetricSpec,
  MetricTarget,
} from 'kubernetes-types/autoscaling/v2.js';
import type { Faults } from './faults.ts';
import { DNS_LABEL, PATH_SEGMENT } from './formats.ts';
import type { TypedField } from './typed-field.ts';

const SOURCES = {
  Resource: 'resource',
  ContainerResource: 'containerResource',
  Pods: 'pods',
  Object: 'object',
  External: 'external',
} as const;

type Amount = Exclude<keyof MetricTarget, 'type'>;

/** A target needs one of these. */
const AMOUNTS: Readonly<Record<(typeof SOURCES)[keyof typeof SOURCES], readonly Amount[]>> = {
  resource: ['averageUtilization', 'averageValue'],
  containerResource: ['averageUtilization', 'averageValue'],
  pods: ['averageValue'],
  object: ['value', 'averageValue'],
  external: ['value', 'averageValue'],
};

export function validateAutoscaler(faults: Faults, spec: TypedField<HorizontalPodAutoscalerSpec & SpecV1>): void {
  const [least, most] = [spec.at('minReplicas'), spec.at('maxReplicas')];
  const metrics = spec.at('metrics').items();
  faults.require(spec);
  // A feature gate allows 0, but only with a metric that does not need a pod.
  const mayReachZero = metrics.some((metric) => metric.at('object').present || metric.at('external').present);
  faults.range(least, mayReachZero ? 0 : 1);
  faults.range(most, 1);
  if ((most.number() || Number.NaN) < (least.number() ?? 0))
    faults.mustBe(most, `at least minReplicas, ${least.value}`, least);
  faults.range(spec.at('targetCPUUtilizationPercentage'), 1);
  validateReference(faults, spec.at('scaleTargetRef'));
  if (faults.since('1.34')) validateTargetGroup(faults, spec.at('scaleTargetRef'));
  for (const metric of metrics) validateMetric(faults, metric);
  validateScaling(faults, spec.at('behavior', 'scaleUp'));
  validateScaling(faults, spec.at('behavior', 'scaleDown'));
}

function validateReference(faults: Faults, reference: TypedField<CrossVersionObjectReference>): void {
  faults.filledAs(reference.at('kind'), PATH_SEGMENT);
  faults.filledAs(reference.at('name'), PATH_SEGMENT);
}

/** After `ValidateAPIVersion`. Of the core kinds, only a ReplicationController can be scaled. */
function validateTargetGroup(faults: Faults, target: TypedField<CrossVersionObjectReference>): void {
  const [apiVersion, other] = [target.at('apiVersion'), target.at('kind')];
  if (!other.string() || other.value === 'ReplicationController') return;
  if (!apiVersion.isSet) faults.add('missing', apiVersion, { other, onCreate: true });
  else if (apiVersion.string()?.includes('/') === false)
    faults.add('mustBe', apiVersion, { detail: 'a group and a version, such as apps/v1', other, onCreate: true });
}

function validateMetric(faults: Faults, metric: TypedField<MetricSpec>): void {
  const type = metric.at('type');
  faults.filled(type);
  faults.among(type, Object.keys(SOURCES));
  faults.atMostOne(metric, Object.values(SOURCES));
  for (const [name, key] of Object.entries(SOURCES)) {
    if (type.value === name) faults.require(metric.at(key), `type ${name}`, type);
    validateTarget(faults, metric.at(key, 'target'), AMOUNTS[key], key !== 'object');
  }
  faults.filled(metric.at('resource', 'name'), metric.at('containerResource', 'name'));
  faults.filledAs(metric.at('containerResource', 'container'), DNS_LABEL);
  validateReference(faults, metric.at('object', 'describedObject'));
  for (const key of ['pods', 'object', 'external'] as const)
    faults.filledAs(metric.at(key, 'metric').at('name'), PATH_SEGMENT);
}

function validateTarget(
  faults: Faults,
  target: TypedField<MetricTarget>,
  amounts: readonly Amount[],
  isExclusive: boolean,
) {
  if (!target.present) return;
  faults.filled(target.at('type'));
  faults.among(target.at('type'), ['Utilization', 'Value', 'AverageValue']);
  if (isExclusive) faults.atMostOne(target, amounts);
  if (!amounts.some((key) => target.at(key).present)) faults.noChoice(target, amounts);
  faults.range(target.at('averageUtilization'), 1);
  faults.positive(target.at('value'), target.at('averageValue'));
}

function validateScaling(faults: Faults, rules: TypedField<HPAScalingRules>): void {
  faults.range(rules.at('stabilizationWindowSeconds'), 0, 3600);
  faults.filled(rules.at('selectPolicy'), rules.at('policies'));
  faults.among(rules.at('selectPolicy'), ['Max', 'Min', 'Disabled']);
  for (const policy of rules.at('policies').items()) {
    faults.filled(policy.at('type'));
    faults.among(policy.at('type'), ['Pods', 'Percent']);
    faults.range(policy.at('value'), 1);
    faults.range(policy.at('periodSeconds'), 1, 1800);
  }
}
