import {
  applicationOption,
  containersOf,
  defineRule,
  GUESSES,
  isNamedByRevision,
  type Job,
  jobsOf,
  keepsNameOnSync,
  makeSyncHook,
  objectOption,
  optionInForce,
  splitImage,
  unitsOf,
} from '../../src/analysis/index.ts';

const FIX = 'make it a hook with argocd.argoproj.io/hook: Sync, or give it the sync-options Force=true,Replace=true';

export default defineRule({
  id: 'argo/job-immutable',
  level: 'warning',
  doubts: { 'open-input': 'warning' },
  messages: {
    fixed: {
      problem: 'Job {{job}} keeps its name, so Argo CD cannot apply the next change to its pod template',
      effect: 'the next image bump fails the sync with "field is immutable"',
      fix: FIX,
    },
    revision: {
      problem: 'Job {{job}} is named after .Release.Revision, which is always 1 under Argo CD',
      effect: 'the name never changes, so the next image bump fails the sync with "field is immutable"',
      fix: FIX,
    },
    replaced: {
      problem: 'Job {{job}} is synced with Replace=true but without Force=true, which the API server refuses',
      effect: 'once the Job exists, each sync that applies it fails, changed or not: its generated selector is missing',
      fix: FIX,
    },
  },
  units: unitsOf('argo'),
  *checkUnit(unit, world) {
    for (const job of jobsOf(unit).filter(meetsOldJob)) {
      const { object, name } = job;
      const replace = optionInForce(unit, object, 'Replace=true');
      const own = objectOption(unit, object, 'Replace=true');
      const failsEverySync = replace && !applicationOption(unit, 'ApplyOutOfSyncOnly=true');
      const usual = isNamedByRevision(world, job) ? 'revision' : 'fixed';
      const isMild = !replace && usual === 'fixed' && isChore(job);
      yield {
        message: replace ? 'replaced' : usual,
        data: { job: object.name },
        level: failsEverySync ? 'error' : isMild ? 'note' : 'warning',
        at: own?.within('Replace=true') ?? name,
        unit,
        object,
        related: [{ at: own ? undefined : replace, label: 'this applies to every object' }],
        // A hook is created anew on each sync, so the fix holds under `Replace=true` too.
        fix: { safe: false, edits: makeSyncHook(object) },
      };
    }
  },
});

/** Whether no release changes its pod: it runs stock tools, and carries no version of a chart. */
function isChore({ object, spec }: Job): boolean {
  const images = containersOf(object).map((container) => splitImage(container.at('image').string() ?? '').name);
  return images.every((image) => GUESSES.toolImage.test(image)) && !spec('template').derivation?.version;
}

const meetsOldJob = (job: Job): boolean => job.role === 'tracked' && !job.recreated && keepsNameOnSync(job);
