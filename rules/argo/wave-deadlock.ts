import {
  type ArgoUnit,
  appliesTo,
  autoscalersIn,
  defineRule,
  describeNeed,
  describeStep,
  endsOf,
  firstStepOf,
  groupBy,
  isBefore,
  isHorizontalPodAutoscaler,
  isSuppliedElsewhere,
  isTracked,
  type KubeObject,
  lateNeedsOf,
  needsOf,
  type Report,
  type Storage,
  scales,
  settingsOf,
  storageOf,
  unitsOf,
  type World,
  waveOf,
} from '../../src/analysis/index.ts';

export default defineRule({
  id: 'argo/wave-deadlock',
  level: 'warning',
  messages: {
    needs: {
      problem: '{{early}} is in wave {{wave}}, but needs {{list needs}}, which Argo CD applies later',
      effect: 'on a first sync wave {{wave}} never gets healthy, so the later wave is never applied',
      fix: 'put both in one wave, or what is needed first',
    },
    autoscaler: {
      problem: '{{early}} is in wave {{wave}}, before {{target}} that it scales, in wave {{late}}',
      effect: 'on a first sync it turns Degraded for want of its target, which fails the sync',
      fix: "put it in its target's wave or a later one",
    },
    claim: {
      problem: '{{early}} is in wave {{wave}}, but binds only when {{user}} mounts it, in {{late}}',
      effect: 'StorageClass {{class}} waits for the first consumer, and Argo CD waits for the Pending claim',
      fix: 'put the claim in the step of the first pod that mounts it',
    },
  },
  units: unitsOf('argo'),
  *checkUnit(unit, world) {
    if (unit.objects.every((object) => isTracked(object) && waveOf(object).wave === 0)) return;
    for (const report of [...earlyPods(world, unit), ...earlyAutoscalers(world, unit), ...earlyClaims(world, unit)])
      if (report.object && !appliesTo(settingsOf(world, unit.cluster).health, report.object)) yield report;
  },
});

function* earlyPods(world: World, unit: ArgoUnit): Generator<Report<'needs'>> {
  const late = lateNeedsOf(world, unit).filter(
    ({ user, supplier }) => isTracked(user) && (!supplier || isTracked(supplier)),
  );
  for (const [object, needs] of groupBy(late, ({ user }) => user)) {
    const [{ userStep, step }] = needs;
    yield {
      message: 'needs',
      data: { early: object.shortTitle, wave: userStep.wave, needs: needs.map(describeNeed) },
      at: userStep.waveAt ?? step.waveAt ?? object,
      unit,
      object,
      related: needs.flatMap(endsOf),
      // A repository numbers its waves by one scheme, so all that it puts in this wave is early for one reason.
      cause: { key: `${unit.cluster.name} ${userStep.wave}` },
    };
  }
}

function* earlyAutoscalers(world: World, unit: ArgoUnit): Generator<Report<'autoscaler'>> {
  for (const autoscaler of autoscalersIn(unit.objects.filter(isHorizontalPodAutoscaler).filter(isTracked))) {
    const { object } = autoscaler;
    const target = unit.objects.find((other) => scales(autoscaler, other) && isTracked(other));
    if (!target) continue;
    const [early, late] = [waveOf(object), waveOf(target)];
    if (!(early.wave < late.wave) || isSuppliedElsewhere(world, unit, target, object)) continue;
    yield {
      message: 'autoscaler',
      data: { early: object.shortTitle, wave: early.wave, target: target.shortTitle, late: late.wave },
      at: early.waveAt ?? late.waveAt ?? object,
      unit,
      object,
      related: [{ at: autoscaler.target.at('name'), label: 'the target' }],
    };
  }
}

function* earlyClaims(world: World, unit: ArgoUnit): Generator<Report<'claim'>> {
  for (const object of unit.objects) {
    if (!object.is('', 'PersistentVolumeClaim') || !isTracked(object) || object.at('spec', 'volumeName').text())
      continue;
    const { storageClass, bindingMode } = storageFor(world, unit, object);
    const own = firstStepOf(object);
    if (!own || !storageClass || bindingMode !== 'WaitForFirstConsumer') continue;
    const mounts = unit.objects.flatMap((user) => {
      const step = firstStepOf(user);
      const need = step && needsOf(unit, user).find(({ objects }) => objects.includes(object));
      return step && need ? [{ user, step, at: need.at }] : [];
    });
    if (!mounts.length || !mounts.every(({ step }) => isBefore(own, step))) continue;
    const first = mounts.reduce((a, b) => (isBefore(b.step, a.step) ? b : a));
    if (isSuppliedElsewhere(world, unit, object, first.user)) continue;
    yield {
      message: 'claim',
      data: {
        early: object.shortTitle,
        wave: own.wave,
        user: first.user.shortTitle,
        late: describeStep(first.step),
        class: storageClass.name,
      },
      at: own.waveAt ?? (first.step.phase === own.phase ? first.step.waveAt : first.step.phaseAt) ?? object,
      unit,
      object,
      related: [
        { at: first.at, label: 'first mounted here' },
        { at: storageClass.at('volumeBindingMode'), label: 'the StorageClass' },
      ],
    };
  }
}

/** The class in the Application's own installation, else the one that all the other roots agree on. */
function storageFor(world: World, unit: ArgoUnit, claim: KubeObject): Storage {
  const own = storageOf(claim, unit.cluster);
  if (own.storageClass) return own;
  const others = world.clusters.map((cluster) => storageOf(claim, cluster)).filter(({ storageClass }) => storageClass);
  return others.find(({ bindingMode }) => bindingMode !== 'WaitForFirstConsumer') ?? others[0] ?? own;
}
