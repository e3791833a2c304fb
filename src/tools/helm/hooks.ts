import { compareText, memoize } from '../../base/collections.ts';
import { isInteger } from '../../base/text.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Treatment } from '../../model/units/behavior.ts';
import type { HelmAction, Release } from '../../model/units/helm.ts';

export const HELM_HOOK = 'helm.sh/hook';
export const HOOK_WEIGHT = 'helm.sh/hook-weight';
export const HOOK_POLICY = 'helm.sh/hook-delete-policy';

export const hookEvents = [
  'pre-install',
  'post-install',
  'pre-upgrade',
  'post-upgrade',
  'pre-rollback',
  'post-rollback',
  'pre-delete',
  'post-delete',
  'test',
  'test-success',
] as const;
export type HookEvent = (typeof hookEvents)[number];

export const HELM_DELETE_POLICIES = ['before-hook-creation', 'hook-succeeded', 'hook-failed'] as const;
type DeletePolicy = (typeof HELM_DELETE_POLICIES)[number];

/** An object with `helm.sh/hook`, as Helm reads it. */
export interface HelmHook {
  readonly object: KubeObject;
  readonly annotation: Field;
  readonly events: readonly HookEvent[];
  /** One of its events is not a known word, so Helm leaves the whole object out. */
  readonly dropped: boolean;
  readonly weight: number;
  /** The annotation, if it is written. */
  readonly policy: Field | undefined;
  /** After the default. */
  readonly policies: readonly DeletePolicy[];
}

/** The entries of a comma-separated annotation, as they are written. Helm ignores their case. */
export const entriesOf = (annotation: Field): string[] =>
  (annotation.text() ?? '').split(',').map((entry) => entry.trim());

export const isOneOf = (words: readonly string[], entry: string): boolean => words.includes(entry.toLowerCase());

function wordsIn<Word extends string>(annotation: Field, words: readonly Word[]): Word[] {
  const entries = entriesOf(annotation).map((entry) => entry.toLowerCase());
  return words.filter((word) => entries.includes(word));
}

export const helmHookOf = memoize((object: KubeObject): HelmHook | undefined => {
  const annotation = object.annotation(HELM_HOOK);
  if (annotation.value === undefined || object.provenance.chartCrd) return undefined;
  const weight = object.annotation(HOOK_WEIGHT).text() ?? '';
  const written = object.annotation(HOOK_POLICY);
  const policy = written.value === undefined ? undefined : written;
  return {
    object,
    annotation,
    events: wordsIn(annotation, hookEvents),
    dropped: !annotation.unknown && !entriesOf(annotation).every((entry) => isOneOf(hookEvents, entry)),
    weight: isInteger(weight) ? Number(weight) : 0,
    policy,
    policies: policy && !policy.unknown ? wordsIn(policy, HELM_DELETE_POLICIES) : ['before-hook-creation'],
  };
});

const isTest = ({ events }: HelmHook): boolean =>
  events.length > 0 && events.every((event) => event.startsWith('test'));

/** The events on which a release runs a hook. Rollbacks and deletions are taken to happen; tests are not. */
export function eventsUnder(release: Release, hook: HelmHook): HookEvent[] {
  const runs = (name: HelmAction['name']) => release.actions.some((action) => action.name === name && action.runsHooks);
  return hook.events.filter((event) => {
    if (event.endsWith('-install')) return runs('install') && hook.object.provenance.only !== 'upgrade';
    if (event.endsWith('-upgrade')) return runs('upgrade') && hook.object.provenance.only !== 'install';
    return !event.startsWith('test');
  });
}

export const runsHooks = (release: Release): boolean => release.actions.some((action) => action.runsHooks);

/** How Helm handles each object of a release, whoever runs it. */
export const treatmentUnder =
  (release: Release) =>
  (object: KubeObject): Treatment => {
    if (object.provenance.chartCrd) return { role: 'create-only', recreated: false };
    const hook = helmHookOf(object);
    if (!hook) return { role: 'tracked', recreated: false };
    if (hook.dropped || isTest(hook) || !runsHooks(release)) return { role: 'skipped', recreated: false };
    return { role: 'hook', recreated: hook.policies.includes('before-hook-creation') };
  };

/** Helm's install order, as far as it tells apart a pod from what it needs. Other kinds come last. */
const KIND_ORDER = [
  'ServiceAccount',
  'Secret',
  'ConfigMap',
  'PersistentVolumeClaim',
  'Service',
  'DaemonSet',
  'Pod',
  'ReplicaSet',
  'Deployment',
  'StatefulSet',
  'Job',
  'CronJob',
];

const rankOf = ({ kind }: KubeObject): number =>
  KIND_ORDER.includes(kind) ? KIND_ORDER.indexOf(kind) : KIND_ORDER.length;

/** Hooks of one event run by weight, then name (Helm's `hookByWeight`), then kind. */
export const compareHooks = (a: HelmHook, b: HelmHook): number =>
  a.weight - b.weight || compareText(a.object.name, b.object.name) || rankOf(a.object) - rankOf(b.object);
