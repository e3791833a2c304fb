/** The entries of an RBAC rule that grant nothing. The authorizer compares strings, and knows no aliases. */

import { memoize } from '../../base/collections.ts';
import { RBAC_GROUP } from '../../kube/kinds.ts';
import { pluralOf } from '../../kube/resource-names.ts';
import { type Field, isMapping, type Mapping } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { type Catalogue, subresourceMeantBy } from './catalogue.ts';

export interface DeadEntry {
  readonly is: 'group' | 'resource' | 'otherGroup';
  readonly at: Field;
  /** The pair that was meant. */
  readonly group: string;
  readonly resource: string;
}

const soundRules = memoize((_: Catalogue) => new Set<string>());

const keyOf = memoize(({ apiGroups, resources }: Mapping) => JSON.stringify([apiGroups, resources]));

export function deadEntriesIn(catalogue: Catalogue, rule: Field): DeadEntry[] {
  // Overlays and charts repeat the same few rules many times.
  const key = isMapping(rule.value) ? keyOf(rule.value) : '';
  if (soundRules(catalogue).has(key)) return [];
  const dead = findDeadEntries(catalogue, rule);
  if (!dead.length) soundRules(catalogue).add(key);
  return dead;
}

function findDeadEntries(catalogue: Catalogue, rule: Field): DeadEntry[] {
  const groups = rule.at('apiGroups').items();
  const resources = rule.at('resources').items();
  if (
    !groups.length ||
    [...groups, ...resources].some((entry) => !/^[\w./*-]*$/.test(entry.text() ?? '') || entry.unknown)
  )
    return [];
  const dead = resources.flatMap((resource) => judge(catalogue, groups, resource) ?? []);
  // A rule often lists several groups and resources, not all of which combine. A resource of another group is therefore
  // reported only if the rule grants nothing.
  const grantsNothing = dead.length === resources.length;
  return dead.filter(({ is }) => is !== 'otherGroup' || grantsNothing);
}

function judge(catalogue: Catalogue, groupEntries: readonly Field[], at: Field): DeadEntry | undefined {
  const resource = at.text() ?? '';
  const [plural = ''] = resource.split('/');
  const suffix = resource.slice(plural.length);
  const groups = groupEntries.map((entry) => entry.text() ?? '');

  const home = groups.find((group) => catalogue.has(group, plural));
  if (home !== undefined) {
    const meant = suffix && subresourceMeantBy(home, plural, suffix.slice(1));
    return meant ? { is: 'resource', at, group: home, resource: `${plural}/${meant}` } : undefined;
  }

  const misnamed = groupEntries.flatMap((entry) => {
    const group = catalogue.groupMeantBy(entry.text() ?? '');
    return group === undefined ? [] : { is: 'group' as const, at: entry, group, resource };
  });
  const holder = misnamed.find(({ group }) => plural === '*' || catalogue.has(group, plural));
  if (holder || plural === '*' || misnamed.length === groups.length) return holder ?? misnamed[0];

  const hasCapitals = plural !== plural.toLowerCase();
  const areClosed = groups.every((group) => catalogue.isClosed(group));
  for (const group of groups) {
    const meant = catalogue.resourceMeantBy(group, plural);
    // In a group that is not in view, the same word may be a plural of its own.
    if (meant && (hasCapitals || areClosed || groups.length === 1))
      return { is: 'resource', at, group, resource: meant + suffix };
  }
  if (hasCapitals) return { is: 'resource', at, group: groups[0] ?? '', resource: pluralOf(plural) + suffix };
  const group = areClosed
    ? catalogue.groupsOf(plural).find((each) => each !== 'extensions' && catalogue.isClosed(each))
    : undefined;
  return group === undefined ? undefined : { is: 'otherGroup', at, group, resource };
}

export const isRole = (object: KubeObject): boolean => object.is(RBAC_GROUP, 'Role', 'ClusterRole');

/** Whether one of a rule's lists holds any of `names`, or the wildcard. */
export const covers = (rule: Field, list: string, ...names: string[]): boolean =>
  rule
    .at(list)
    .items()
    .some((item) => ['*', ...names].includes(item.text() ?? ''));

/** Whether a rule grants something on the pair that a dead entry stands for. */
export const grants = (rule: Field, { group, resource }: DeadEntry): boolean =>
  covers(rule, 'apiGroups', group) && covers(rule, 'resources', resource);
