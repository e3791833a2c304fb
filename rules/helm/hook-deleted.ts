import {
  defineRule,
  eventsUnder,
  type HelmHook,
  helmHookOf,
  hooksOf,
  isRunningWorkload,
  isWorkload,
  type KubeObject,
  keepsNameOnUpgrade,
  type Need,
  needsOf,
  plainObjectsOf,
  type ReleaseUnit,
  type Report,
  releasesIn,
} from '../../src/analysis/index.ts';

interface Use {
  readonly user: KubeObject;
  readonly need: Need;
}

export default defineRule({
  id: 'helm/hook-deleted',
  level: 'error',
  messages: {
    needed: {
      problem: '{{hook}} is deleted once the hooks of its event succeed, but {{user}} {{how}} it',
      effect: '{{#if post}}pods that start later{{else}}its pods{{/if}} cannot start',
      fix: 'drop hook-succeeded from the delete policy',
    },
    contents: {
      problem: '{{hook}} is an upgrade hook, so every upgrade deletes it with all that it holds',
      effect: 'helm.sh/resource-policy does not protect a hook; while it is in use it stays Terminating',
      fix: 'make it a plain object, or a pre-install hook only',
    },
  },
  units: releasesIn,
  *checkUnit(unit) {
    for (const hook of hooksOf(unit)) {
      const { object } = hook;
      const holdsData = object.is('', 'PersistentVolumeClaim', 'Namespace');
      if (!(holdsData || hook.policies.includes('hook-succeeded')) || isAlsoPlain(unit, object)) continue;
      const uses = usesOf(unit, object);
      const report = (holdsData ? wiped(unit, hook, uses) : undefined) ?? stillNeeded(unit, hook, uses);
      if (report) yield { ...report, data: { ...report.data, hook: `${object.kind} ${object.name}` }, unit, object };
    }
  },
});

const isAlsoPlain = (unit: ReleaseUnit, { group, kind, name }: KubeObject): boolean =>
  plainObjectsOf(unit).some((other) => other.is(group, kind) && other.name === name);

const usesOf = (unit: ReleaseUnit, object: KubeObject): Use[] =>
  unit.objects
    .filter((user) => unit.treatment(user).role !== 'skipped')
    .flatMap((user) => needsOf(unit, user).flatMap((need) => (need.objects.includes(object) ? [{ user, need }] : [])));

function stillNeeded(unit: ReleaseUnit, hook: HelmHook, uses: readonly Use[]): Report<'needed'> | undefined {
  const events = eventsUnder(unit.release, hook);
  const use = uses.find((each) => outlives(unit, each));
  if (!use || !hook.policy || !events.length) return undefined;
  const post = events.every((event) => event.startsWith('post-'));
  return {
    message: 'needed',
    data: { user: `${use.user.kind} ${use.user.name}`, how: use.need.how, post },
    level: post ? 'warning' : 'error',
    at: hook.policy,
    related: [{ at: use.need.at, label: 'it is needed here' }],
  };
}

/** Whether a user runs at a time when every copy of what it needs has been deleted. */
function outlives(unit: ReleaseUnit, { user, need }: Use): boolean {
  const copies = need.objects.flatMap((object) => helmHookOf(object) ?? []);
  if (!copies.every(({ policies }) => policies.includes('hook-succeeded'))) return false;
  const own = helmHookOf(user);
  if (!own) return !isWorkload(user) || isRunningWorkload(user);
  // Nothing has been deleted by the time of pre-install. What is missing then is for `helm/hook-deadlock` to report.
  const events = eventsUnder(unit.release, own).filter((event) => event !== 'pre-install');
  return events.some((event) => !copies.some((copy) => copy.events.includes(event)));
}

function wiped(unit: ReleaseUnit, hook: HelmHook, uses: readonly Use[]): Report<'contents'> | undefined {
  const { object, policies } = hook;
  const isDeleted =
    policies.includes('hook-succeeded') || (policies.includes('before-hook-creation') && keepsNameOnUpgrade(object));
  if (!isDeleted || !eventsUnder(unit.release, hook).some((event) => event.endsWith('-upgrade'))) return undefined;
  const plainUse = uses.find(({ user }) => !helmHookOf(user));
  if (uses.length && !plainUse) return undefined;
  return {
    message: 'contents',
    at: hook.annotation,
    related: [{ at: plainUse?.need.at, label: 'it is mounted here' }],
  };
}
