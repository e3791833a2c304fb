import {
  type ArgoHook,
  type ArgoUnit,
  argoHookOf,
  defineRule,
  firstStepOf,
  hasPolicy,
  isCrd,
  isRunningWorkload,
  isTracked,
  type KubeObject,
  needsOf,
  objectsOf,
  podReferences,
  type Report,
  someTitles,
  unitsOf,
} from '../../src/analysis/index.ts';

const FIX = 'remove the hook annotations, and give it an early sync-wave instead';

export default defineRule({
  id: 'argo/stateful-hook',
  level: 'error',
  messages: {
    stateful: {
      problem:
        '{{object}} is a hook with {{#if byDefault}}the default policy {{/if}}{{policy}}, so every sync deletes it',
      effect: '{{loss}}',
      fix: FIX,
    },
    needed: {
      problem: '{{object}} is deleted after each sync by HookSucceeded, but is needed by {{list users}}',
      effect: 'running pods carry on, and the next one cannot start',
      fix: FIX,
    },
  },
  objects: objectsOf(unitsOf('argo')),
  *checkObject({ object, unit }) {
    const hook = argoHookOf(object);
    if (!hook || !firstStepOf(object)) return;
    const report = lost(unit, object, hook) ?? missed(unit, object, hook);
    if (report) yield { ...report, unit, object };
  },
});

function lost(unit: ArgoUnit, object: KubeObject, hook: ArgoHook): Report<'stateful'> | undefined {
  const loss = lossOf(object);
  const policy = (['HookSucceeded', 'BeforeHookCreation'] as const).find((deleting) => hasPolicy(hook, deleting));
  if (!loss || !policy || servesOnlyHooks(unit, object)) return undefined;
  return {
    message: 'stateful',
    data: { object: object.shortTitle, policy, byDefault: hook.policies.size === 0, loss },
    level: object.kind === 'StatefulSet' ? 'warning' : 'error',
    at: hook.annotation,
  };
}

function missed(unit: ArgoUnit, object: KubeObject, hook: ArgoHook): Report<'needed'> | undefined {
  const at = hook.policies.get('HookSucceeded');
  const needs = at ? lastingNeedsOf(unit, object) : [];
  if (!at || !needs.length) return undefined;
  return {
    message: 'needed',
    data: { object: object.shortTitle, users: someTitles(needs.map(({ user }) => user)) },
    at,
    related: needs.map((need) => ({ at: need.at, label: `${need.user.shortTitle} ${need.how} it here` })),
  };
}

/** What is lost when this object is deleted, if it is of a kind that is meant to last. */
function lossOf(object: KubeObject): string | undefined {
  if (object.is('', 'PersistentVolumeClaim')) return 'its data is lost, or the sync hangs while a pod mounts it';
  if (object.is('', 'Namespace')) return 'everything in the namespace goes with it';
  if (isCrd(object)) return 'every resource of that kind goes with it';
  return object.is('apps', 'StatefulSet') ? 'its pods stop each time' : undefined;
}

function servesOnlyHooks(unit: ArgoUnit, { kind, name, namespace }: KubeObject): boolean {
  const mounts = (user: KubeObject) =>
    (!namespace || (user.namespace ?? namespace) === namespace) &&
    podReferences(user).some((reference) => reference.kind === kind && reference.name === name);
  const users = unit.objects.filter((user) => (kind === 'Namespace' ? user.namespace === name : mounts(user)));
  return users.length > 0 && !users.some(isTracked);
}

/** The needs of tracked workloads that only `hook` meets. */
const lastingNeedsOf = (unit: ArgoUnit, hook: KubeObject) =>
  unit.objects
    .filter((user) => isRunningWorkload(user) && isTracked(user))
    .flatMap((user) =>
      needsOf(unit, user)
        .filter(({ objects, suppliers }) => objects.includes(hook) && !suppliers.some(isTracked))
        .map((need) => ({ ...need, user })),
    );
