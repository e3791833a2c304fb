import { memoize } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { HELM_HOOK } from '../helm/hooks.ts';

export const ARGO_HOOK = 'argocd.argoproj.io/hook';
export const DELETE_POLICY = 'argocd.argoproj.io/hook-delete-policy';
export const HELM_DELETE_POLICY = 'helm.sh/hook-delete-policy';

const SYNC_HOOK_TYPES = ['PreSync', 'Sync', 'PostSync', 'SyncFail', 'Skip'] as const;
const DELETE_HOOK_TYPES = ['PreDelete', 'PostDelete'] as const;
export const hookTypes = [...SYNC_HOOK_TYPES, ...DELETE_HOOK_TYPES] as const;
export type HookType = (typeof hookTypes)[number];

export const ARGO_DELETE_POLICIES = ['BeforeHookCreation', 'HookSucceeded', 'HookFailed'] as const;
export type DeletePolicy = (typeof ARGO_DELETE_POLICIES)[number];

/** The words of an annotation that are understood, each with its meaning. */
type Vocabulary<Meaning> = ReadonlyMap<string, Meaning>;
const asWritten = <Word extends string>(words: readonly Word[]): Vocabulary<Word> =>
  new Map(words.map((word) => [word, word]));

const SYNC_HOOKS = asWritten<HookType>(SYNC_HOOK_TYPES);
const DELETE_HOOKS = asWritten<HookType>(DELETE_HOOK_TYPES);
const POLICIES = asWritten(ARGO_DELETE_POLICIES);
const HELM_SYNC_HOOKS = new Map<string, HookType>([
  ['pre-install', 'PreSync'],
  ['pre-upgrade', 'PreSync'],
  ['post-install', 'PostSync'],
  ['post-upgrade', 'PostSync'],
]);
const HELM_DELETE_HOOKS = new Map<string, HookType>([
  ['pre-delete', 'PreDelete'],
  ['post-delete', 'PostDelete'],
]);
const HELM_POLICIES = new Map<string, DeletePolicy>([
  ['before-hook-creation', 'BeforeHookCreation'],
  ['hook-succeeded', 'HookSucceeded'],
  ['hook-failed', 'HookFailed'],
]);

/** What Helm's annotations may hold. Argo CD drops tests and rollback hooks, as their authors expect. */
export const helmHookWords = {
  hooks: [
    ...HELM_SYNC_HOOKS.keys(),
    ...HELM_DELETE_HOOKS.keys(),
    ...['pre-rollback', 'post-rollback', 'test', 'test-success', 'test-failure', 'crd-install'],
  ],
  policies: [...HELM_POLICIES.keys()],
};

/** Argo CD's word for one of Helm's. */
export const helmMeaning = (word: string): HookType | DeletePolicy | undefined =>
  HELM_SYNC_HOOKS.get(word) ?? HELM_DELETE_HOOKS.get(word) ?? HELM_POLICIES.get(word);

export interface ArgoHook {
  /** Each with the annotation that gives it. Empty when no value is understood, and the object is never applied. */
  readonly types: ReadonlyMap<HookType, Field>;
  /** The annotation that decides its types. */
  readonly annotation: Field;
  /** Those that are written, each with its annotation. See `hasPolicy` for the default. */
  readonly policies: ReadonlyMap<DeletePolicy, Field>;
}

/** The distinct items of a comma-separated annotation. */
export function itemsOf(annotation: Field): string[] {
  const items = annotation.text()?.split(',') ?? [];
  return [...new Set(items.map((item) => item.trim()).filter(Boolean))];
}

function read<Meaning>(annotation: Field, vocabulary: Vocabulary<Meaning>): [Meaning, Field][] {
  return itemsOf(annotation).flatMap((item) => {
    const meaning = vocabulary.get(item);
    return meaning ? [[meaning, annotation]] : [];
  });
}

/** An object's hook annotations as Argo CD reads them, Helm's included. `undefined` for a tracked object. */
export const argoHookOf = memoize((object: KubeObject): ArgoHook | undefined => {
  const own = object.annotation(ARGO_HOOK);
  const helm = object.annotation(HELM_HOOK);
  if (own.value === undefined && (helm.value === undefined || helm.value === 'crd-install')) return undefined;
  const ownTypes = read(own, SYNC_HOOKS);
  const types = [
    ...(ownTypes.length ? ownTypes : read(helm, HELM_SYNC_HOOKS)),
    ...read(helm, HELM_DELETE_HOOKS),
    ...read(own, DELETE_HOOKS),
  ];
  return {
    types: new Map(types),
    annotation: types[0]?.[1] ?? (own.value === undefined ? helm : own),
    policies: new Map([
      ...read(object.annotation(HELM_DELETE_POLICY), HELM_POLICIES),
      ...read(object.annotation(DELETE_POLICY), POLICIES),
    ]),
  };
});

/** Argo CD compares it with Git, which it never does for a hook. */
export const isTracked = (object: KubeObject): boolean => !argoHookOf(object);

/** No sync and no deletion applies it: `Skip`, a Helm test, or a value that is not understood. */
export const isSkipped = (hook: ArgoHook): boolean =>
  !hook.annotation.unknown && [...hook.types.keys()].every((type) => type === 'Skip');

/** Naming any policy removes the default, `BeforeHookCreation`. */
export const hasPolicy = (hook: ArgoHook, policy: DeletePolicy): boolean =>
  hook.policies.size ? hook.policies.has(policy) : policy === 'BeforeHookCreation';
