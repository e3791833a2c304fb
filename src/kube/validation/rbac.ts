/** After the validation package of the `rbac` group. */

import type { ClusterRole, PolicyRule, RoleBinding, Subject } from 'kubernetes-types/rbac/v1.js';
import { RBAC_GROUP } from '../kinds.ts';
import type { Faults } from './faults.ts';
import { DNS_SUBDOMAIN, PATH_SEGMENT } from './formats.ts';
import { validateSelector } from './metadata.ts';
import type { TypedField } from './typed-field.ts';

export function validateRole(faults: Faults, role: TypedField<ClusterRole>): void {
  const isNamespaced = role.at('kind').value === 'Role';
  for (const rule of role.at('rules').items()) validateRule(faults, rule, isNamespaced);
  const aggregation = role.at('aggregationRule');
  if (isNamespaced || !aggregation.present) return;
  faults.require(aggregation.at('clusterRoleSelectors'));
  for (const selector of aggregation.at('clusterRoleSelectors').items()) validateSelector(faults, selector);
}

function validateRule(faults: Faults, rule: TypedField<PolicyRule>, isNamespaced: boolean): void {
  const urls = rule.at('nonResourceURLs');
  faults.filled(rule.at('verbs'));
  if (!urls.isSet) {
    faults.require(rule.at('apiGroups'));
    faults.require(rule.at('resources'));
  } else if (isNamespaced) faults.forbid(urls, 'outside a ClusterRole');
  else {
    for (const key of ['apiGroups', 'resources', 'resourceNames'] as const)
      faults.forbid(rule.at(key), 'beside nonResourceURLs', urls);
  }
}

export function validateBinding(faults: Faults, binding: TypedField<RoleBinding>): void {
  const isNamespaced = binding.at('kind').value === 'RoleBinding';
  const role = binding.at('roleRef');
  faults.among(role.at('apiGroup'), [RBAC_GROUP]);
  faults.filled(role.at('kind'));
  faults.among(role.at('kind'), isNamespaced ? ['Role', 'ClusterRole'] : ['ClusterRole']);
  faults.filledAs(role.at('name'), PATH_SEGMENT);
  for (const subject of binding.at('subjects').items()) validateSubject(faults, subject, isNamespaced);
}

function validateSubject(faults: Faults, subject: TypedField<Subject>, isNamespaced: boolean): void {
  const [kind, name, group] = [subject.at('kind'), subject.at('name'), subject.at('apiGroup')];
  faults.filled(kind, name);
  faults.among(kind, ['ServiceAccount', 'User', 'Group']);
  if (kind.value === 'User' || kind.value === 'Group') faults.among(group, [RBAC_GROUP], kind);
  if (kind.value !== 'ServiceAccount') return;
  faults.format(name, DNS_SUBDOMAIN);
  faults.forbid(group, 'for a ServiceAccount', kind);
  if (!isNamespaced) faults.require(subject.at('namespace'), 'a ServiceAccount in a ClusterRoleBinding');
}
