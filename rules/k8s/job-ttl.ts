import { defineRule, isAssertion, jobsOf, unitsOf } from '../../src/analysis/index.ts';

export default defineRule({
  id: 'k8s/job-ttl',
  level: 'warning',
  messages: {
    rerun: {
      problem: 'Job {{job}} is deleted {{duration seconds}} after it ends, so the next apply runs it again',
      effect: 'Flux and Argo CD see a deleted Job as missing, and create it anew',
      fix: 'remove ttlSecondsAfterFinished, or say who applies the Job with --deployer',
    },
  },
  units: unitsOf('none'),
  *checkUnit(unit) {
    for (const { object, naming, ttl } of jobsOf(unit)) {
      if (!ttl || naming === 'generated' || isAssertion(unit, object)) continue;
      yield { message: 'rerun', data: { job: object.name, seconds: ttl.seconds }, at: ttl.field, unit, object };
    }
  },
});
