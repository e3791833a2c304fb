import type {
  NodeSelector,
  NodeSelectorTerm,
  PodAffinityTerm,
  PodSpec,
  Toleration,
  TopologySpreadConstraint,
} from 'kubernetes-types/core/v1.js';
import type { Faults } from './faults.ts';
import { DNS_LABEL, DNS_SUBDOMAIN, LABEL_VALUE, QUALIFIED_NAME } from './formats.ts';
import { validateLabels, validateRequirement, validateSelector } from './metadata.ts';
import type { TypedField } from './typed-field.ts';

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

/** All that says where a pod may run. */
export function validateScheduling(faults: Faults, pod: TypedField<PodSpec>): void {
  validateLabels(faults, pod.at('nodeSelector'));
  for (const toleration of pod.at('tolerations').items()) validateToleration(faults, toleration);
  validateSpread(faults, pod.at('topologySpreadConstraints').items());
  const affinity = pod.at('affinity');
  if (!affinity.present) return;
  validateNodeSelector(faults, affinity.at('nodeAffinity', REQUIRED));
  for (const preferred of affinity.at('nodeAffinity', PREFERRED).items()) {
    faults.range(preferred.at('weight'), 1, 100);
    validateNodeTerm(faults, preferred.at('preference'));
  }
  for (const pods of [affinity.at('podAffinity'), affinity.at('podAntiAffinity')]) {
    for (const term of pods.at(REQUIRED).items()) validatePodTerm(faults, term);
    for (const preferred of pods.at(PREFERRED).items()) {
      faults.range(preferred.at('weight'), 1, 100);
      validatePodTerm(faults, preferred.at('podAffinityTerm'));
    }
  }
}

/** After `ValidateTolerations`. */
function validateToleration(faults: Faults, toleration: TypedField<Toleration>): void {
  const [key, operator, value] = [toleration.at('key'), toleration.at('operator'), toleration.at('value')];
  const [effect, seconds] = [toleration.at('effect'), toleration.at('tolerationSeconds')];
  faults.format(key, QUALIFIED_NAME);
  if (operator.value === 'Exists') faults.forbid(value, 'with operator Exists', operator);
  else {
    faults.require(key, 'any operator but Exists', operator);
    faults.format(value, LABEL_VALUE);
  }
  if (effect.value !== 'NoExecute') faults.forbid(seconds, 'unless effect is NoExecute', effect);
}

/** After `ValidateNodeSelector`. */
export function validateNodeSelector(faults: Faults, selector: TypedField<NodeSelector>): void {
  const terms = selector.at('nodeSelectorTerms');
  faults.filled(terms);
  for (const term of terms.items()) {
    validateNodeTerm(faults, term);
    for (const expression of faults.since('1.33') ? term.at('matchExpressions').items() : [])
      for (const value of expression.at('values').items()) faults.format(value, LABEL_VALUE);
  }
}

function validateNodeTerm(faults: Faults, term: TypedField<NodeSelectorTerm>): void {
  for (const expression of term.at('matchExpressions').items()) {
    const [operator, [, second]] = [expression.at('operator'), expression.at('values').items()];
    validateRequirement(faults, expression);
    if (second && (operator.value === 'Gt' || operator.value === 'Lt'))
      faults.mustBe(second, `the only value with operator ${operator.value}`, operator);
  }
  for (const expression of term.at('matchFields').items()) {
    const [first, second] = expression.at('values').items();
    faults.among(expression.at('key'), ['metadata.name']);
    faults.filled(expression.at('key'), expression.at('operator'));
    faults.require(expression.at('values'));
    if (first) faults.filledAs(first, DNS_SUBDOMAIN);
    if (second) faults.mustBe(second, 'the only value in matchFields');
  }
}

/** After `validatePodAffinityTerm`. */
function validatePodTerm(faults: Faults, term: TypedField<PodAffinityTerm>): void {
  validateSelector(faults, term.at('labelSelector'));
  validateSelector(faults, term.at('namespaceSelector'));
  for (const namespace of term.at('namespaces').items()) faults.filledAs(namespace, DNS_LABEL);
  faults.filledAs(term.at('topologyKey'), QUALIFIED_NAME);
}

/** After `validateTopologySpreadConstraints`. */
function validateSpread(faults: Faults, constraints: readonly TypedField<TopologySpreadConstraint>[]): void {
  for (const constraint of constraints) {
    const [key, action] = [constraint.at('topologyKey'), constraint.at('whenUnsatisfiable')];
    const [domains, selector] = [constraint.at('minDomains'), constraint.at('labelSelector')];
    const labelKeys = constraint.at('matchLabelKeys');
    faults.range(constraint.at('maxSkew'), 1);
    faults.filled(key, action, constraint.at('nodeAffinityPolicy'), constraint.at('nodeTaintsPolicy'));
    faults.range(domains, 1);
    if (action.value === 'ScheduleAnyway') faults.forbid(domains, 'with ScheduleAnyway', action);
    validateSelector(faults, selector);
    if (labelKeys.isSet) faults.require(selector, 'matchLabelKeys', labelKeys);
    for (const labelKey of labelKeys.items()) faults.filledAs(labelKey, QUALIFIED_NAME);
  }
  faults.unique(
    constraints.map((constraint) => constraint.at('topologyKey')),
    (key) => key.text() && `${key.value} ${key.sibling('whenUnsatisfiable').value}`,
  );
}
