import {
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

export default defineRule({
  id: 'argo/hook-ttl',
  level: 'warning',
  doubts: { 'version-assumed': 'note' },
  messages: {
    race: {
      problem:
        'hook {{job}} is deleted {{duration seconds}} after it ends, which can be before Argo CD reads its result',
      effect: 'before Argo CD 3.0, the sync then waits "for completion of hook" until someone ends it',
      fix: 'remove the TTL, and set hook-delete-policy: BeforeHookCreation,HookSucceeded{{#if assumed}}; or give your version with --argo-version{{/if}}',
    },
  },
  units: unitsOf('argo'),
  *checkUnit(unit) {
    const { version } = unit;
    if (!version.assumed && atLeast(version, '3.0')) return;
    for (const { object, role, ttl } of jobsOf(unit)) {
      if (role !== 'hook' || !ttl || ttl.seconds >= SAFE_SECONDS) continue;
      const policy = object.annotation(DELETE_POLICY);
      const policies = new Set([...itemsOf(policy), 'BeforeHookCreation', 'HookSucceeded']);
      yield {
        message: 'race',
        data: { job: object.shortTitle, seconds: ttl.seconds, assumed: version.assumed },
        level: ttl.seconds < RISKY_SECONDS ? 'warning' : 'note',
        restsOn: doubtsOfVersion(version),
        cause: version.assumed ? { key: 'the version of Argo CD' } : undefined,
        at: ttl.field,
        unit,
        object,
        related: [{ at: version.shownAt, label: `Argo CD ${version.number}` }],
        fix: { safe: false, edits: [{ remove: ttl.field }, { set: policy, to: [...policies].join(',') }] },
      };
    }
  },
});
