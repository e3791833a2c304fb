import { defineRule, jobsOf, makeSyncHook, unitsOf } from '../../src/analysis/index.ts';

const DAY = 86_400;
const FIX = 'make it a hook: argocd.argoproj.io/hook: Sync, with hook-delete-policy: BeforeHookCreation';

export default defineRule({
  id: 'argo/job-ttl',
  level: 'error',
  supersedes: ['argo/job-immutable'],
  messages: {
    loop: {
      problem: '{{job}} is deleted {{duration seconds}} after it ends, and selfHeal then runs it again, for ever',
      effect: 'Argo CD tracks the Job, so it sees the deletion as drift and creates the Job anew',
      fix: FIX,
    },
    outOfSync: {
      problem: '{{job}} is deleted {{duration seconds}} after it ends, which leaves its Application OutOfSync',
      effect: 'Argo CD shows the Job as missing until the next sync, which runs it again',
      fix: FIX,
    },
  },
  units: unitsOf('argo'),
  *checkUnit(unit) {
    for (const { object, role, ttl, suspended } of jobsOf(unit)) {
      if (!ttl || suspended || role !== 'tracked') continue;
      const heals = unit.automated?.selfHeal;
      yield {
        message: heals ? 'loop' : 'outOfSync',
        data: { job: object.shortTitle, seconds: ttl.seconds },
        level: heals && ttl.seconds < DAY ? 'error' : 'warning',
        at: ttl.field,
        unit,
        object,
        related: [
          { at: heals ? unit.spec.at('syncPolicy', 'automated', 'selfHeal') : undefined, label: 'selfHeal is on' },
        ],
        fix: { safe: false, edits: makeSyncHook(object) },
      };
    }
  },
});
