import {
  argoHookOf,
  atLeast,
  DELETE_POLICY,
  defineRule,
  doubtsOfVersion,
  itemsOf,
  jobsOf,
  unitsOf,
} from '../../src/analysis/index.ts';

const SAFE_SECONDS = 30;
const RISKY_SECONDS = 10;
/** The hooks that run when an Application is deleted, each with the first version that has it. */
const DELETE_HOOKS = new Map<string, string>([
  ['PostDelete', '2.10'],
  ['PreDelete', '3.3'],
]);
const PROBLEM =
  'hook {{job}} is deleted {{duration seconds}} after it ends, which can be before Argo CD reads its result';

export default defineRule({
  id: 'argo/hook-ttl',
  level: 'warning',
  doubts: { 'version-assumed': 'note' },
  messages: {
    race: {
      problem: PROBLEM,
      effect: 'before Argo CD 3.0, the sync then waits "for completion of hook" until someone ends it',
      fix: 'remove the TTL, and set hook-delete-policy: BeforeHookCreation,HookSucceeded{{#if assumed}}; or give your version with --argo-version{{/if}}',
    },
    deletion: {
      problem: PROBLEM,
      effect: 'no finalizer holds a {{type}} hook, so Argo CD then runs it again, and the deletion waits',
      fix: 'remove the TTL, since Argo CD deletes this hook itself',
    },
  },
  units: unitsOf('argo'),
  *checkUnit(unit) {
    const { version } = unit;
    const holdsSyncHooks = !version.assumed && atLeast(version, '3.0');
    for (const { object, role, ttl } of jobsOf(unit)) {
      if (role !== 'hook' || !ttl || ttl.seconds >= SAFE_SECONDS) continue;
      const types: string[] = [...(argoHookOf(object)?.types.keys() ?? [])];
      const common = { at: ttl.field, unit, object };
      const data = { job: object.shortTitle, seconds: ttl.seconds };
      const isOnlyForDeletion = types.length > 0 && types.every((type) => DELETE_HOOKS.has(type));
      if (holdsSyncHooks || isOnlyForDeletion) {
        const [type] = [...DELETE_HOOKS].find(([name, since]) => types.includes(name) && atLeast(version, since)) ?? [];
        const fix = { safe: false, edits: [{ remove: ttl.field }] };
        if (type) yield { ...common, message: 'deletion', data: { ...data, type }, level: 'note', fix };
        continue;
      }
      const policy = object.annotation(DELETE_POLICY);
      const policies = new Set([...itemsOf(policy), 'BeforeHookCreation', 'HookSucceeded']);
      yield {
        ...common,
        message: 'race',
        data: { ...data, assumed: version.assumed },
        level: ttl.seconds < RISKY_SECONDS ? 'warning' : 'note',
        restsOn: doubtsOfVersion(version),
        cause: version.assumed ? { key: 'the version of Argo CD' } : undefined,
        related: [{ at: version.shownAt, label: `Argo CD ${version.number}` }],
        fix: { safe: false, edits: [{ remove: ttl.field }, { set: policy, to: [...policies].join(',') }] },
      };
    }
  },
});
