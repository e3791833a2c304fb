import {
  type ArgoUnit,
  addItem,
  applyMethodOf,
  argoHookOf,
  DELETE_POLICY,
  defineRule,
  firstStepOf,
  isInFullView,
  isTracked,
  type Job,
  jobsOf,
  keepsNameOnSync,
  type Report,
  runsOnce,
  unitsOf,
} from '../../src/analysis/index.ts';

export default defineRule({
  id: 'argo/hook-not-rerun',
  level: 'warning',
  messages: {
    left: {
      problem:
        'hook Job {{job}} has only the delete policy {{policy}}, so after {{outcome}} it stays and never runs again',
      effect: 'the next sync patches the old Job: its old result counts again, or a new image is refused',
      fix: 'add BeforeHookCreation, which is the default only while no policy is named',
    },
    onlyHooks: {
      problem: 'the Application renders only hooks, so automated sync never starts {{hook}}',
      effect: 'hooks are not compared with Git, so the Application is never OutOfSync',
      fix: 'add a tracked object that changes with the hook, such as a ConfigMap that holds its image tag',
    },
  },
  units: unitsOf('argo'),
  *checkUnit(unit) {
    yield* leftBehind(unit);
    if (!unit.automated || unit.objects.some(isTracked)) return;
    if (!isInFullView(unit)) return;
    const hooks = unit.objects.filter(firstStepOf);
    const object = hooks.find(runsOnce) ?? hooks[0];
    const at = object && firstStepOf(object)?.phaseAt;
    const related = [{ at: unit.spec.at('syncPolicy', 'automated').keyOrigin, label: 'automated sync' }];
    if (object && at)
      yield { message: 'onlyHooks', data: { hook: object.shortTitle }, at, subject: at, unit, object, related };
  },
});

/** Whether the next sync finds the Job of this one still there, under the same name. */
const staysUnderItsName = (unit: ArgoUnit, job: Job): boolean =>
  keepsNameOnSync(job) && !job.ttl && !(job.recreated && applyMethodOf(unit, job.object) === 'replace');

function* leftBehind(unit: ArgoUnit): Generator<Report<'left'>> {
  for (const { object } of jobsOf(unit).filter((job) => staysUnderItsName(unit, job))) {
    const hook = argoHookOf(object);
    const [only, another] = hook?.policies ?? [];
    if (!only || another || !(firstStepOf(object) || hook?.types.has('SyncFail'))) continue;
    const [policy, at] = only;
    const own = object.annotation(DELETE_POLICY);
    if (policy === 'BeforeHookCreation' || own.unknown) continue;
    const edit = own.present ? addItem(own, 'BeforeHookCreation') : addItem(at, 'before-hook-creation');
    yield {
      message: 'left',
      data: { job: object.name, policy, outcome: policy === 'HookFailed' ? 'a success' : 'a failure' },
      level: policy === 'HookFailed' ? 'warning' : 'note',
      at,
      unit,
      object,
      fix: { safe: false, edits: [edit] },
    };
  }
}
