import {
  appliesTo,
  defineRule,
  firstStepOf,
  isBefore,
  jobsOf,
  type KubeObject,
  type SyncStep,
  settingsOf,
  unitsOf,
} from '../../src/analysis/index.ts';

/** Kueue resumes a Job with this label when its turn comes. */
const QUEUE = 'kueue.x-k8s.io/queue-name';

export default defineRule({
  id: 'argo/job-suspended',
  level: 'warning',
  doubts: { 'open-input': 'note' },
  messages: {
    hook: {
      problem: 'hook {{job}} is suspended, so it starts no pod',
      effect: 'every sync waits "for completion of hook" until someone resumes the Job',
      fix: 'remove suspend, or turn the hook off with argocd.argoproj.io/hook: Skip',
    },
    wave: {
      problem: '{{job}} is suspended, which Argo CD does not count as healthy',
      effect: 'a sync waits for it, and never gets to {{later}}',
      fix: 'remove suspend, or make the Job the last step of the sync',
    },
  },
  units: unitsOf('argo'),
  *checkUnit(unit, world) {
    for (const { object, role, suspended, spec } of jobsOf(unit)) {
      const step = suspended && firstStepOf(object);
      if (!step || object.at('metadata', 'labels', QUEUE).present) continue;
      const later = role === 'hook' ? undefined : unit.objects.find((other) => comesAfter(step, other));
      if ((role !== 'hook' && !later) || appliesTo(settingsOf(world, unit.cluster).health, object)) continue;
      yield {
        message: later ? 'wave' : 'hook',
        data: { job: object.shortTitle, later: later?.shortTitle },
        at: spec('suspend'),
        unit,
        object,
        related: [{ at: later?.at('metadata', 'name'), label: 'this is applied later' }],
      };
    }
  },
});

const comesAfter = (step: SyncStep, object: KubeObject): boolean => isBefore(step, firstStepOf(object) ?? step);
