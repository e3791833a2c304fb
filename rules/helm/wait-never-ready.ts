import {
  defineRule,
  helmHookOf,
  isBuiltInGroup,
  type KubeObject,
  mayEqual,
  plainObjectsOf,
  podReferences,
  type ReleaseUnit,
  type Report,
  releasesIn,
  storageOf,
  type World,
  waitingOn,
} from '../../src/analysis/index.ts';

const fix = 'mount the claim in a plain pod, or use a class that binds at once';

export default defineRule({
  id: 'helm/wait-never-ready',
  level: 'warning',
  messages: {
    claim: {
      problem: 'claim {{name}} binds only when a pod uses it, and no pod does while Helm waits',
      effect: 'under class {{storageClass}} it stays Pending, and Helm times out',
      fix,
    },
    unknownClass: {
      problem: 'no pod uses claim {{name}} while Helm waits for it to bind',
      effect: 'if its class has WaitForFirstConsumer it stays Pending, and Helm times out',
      fix,
    },
    pod: {
      problem: "Pod {{name}} runs to completion, but Helm's legacy waiter wants every Pod to be Ready",
      effect: 'a completed Pod is not Ready, so Helm times out',
      fix: 'use a Job',
    },
  },
  units: releasesIn,
  *checkUnit(unit, world) {
    for (const object of plainObjectsOf(unit).filter((each) => each.is('', 'PersistentVolumeClaim', 'Pod'))) {
      const [action] = waitingOn(unit, object);
      const report = action && (object.kind === 'Pod' ? completes(unit, object) : staysPending(world, unit, object));
      if (!report) continue;
      const related = [...(report.related ?? []), { at: action.waits.at, label: 'Helm waits' }];
      yield {
        ...report,
        data: { ...report.data, name: object.name },
        at: object.at('metadata', 'name'),
        related,
        unit,
        object,
      };
    }
  },
});

type Fault = Omit<Report<'claim' | 'unknownClass' | 'pod'>, 'at'>;

function completes(unit: ReleaseUnit, pod: KubeObject): Fault | undefined {
  const policy = pod.at('spec', 'restartPolicy');
  if (unit.release.waiter !== 'legacy' || (policy.value !== 'Never' && policy.value !== 'OnFailure')) return undefined;
  return { message: 'pod', related: [{ at: policy, label: 'it is not restarted' }] };
}

function staysPending(world: World, unit: ReleaseUnit, claim: KubeObject): Fault | undefined {
  // A helm command names no cluster, so any StorageClass in the repository may be the one that it meets.
  const all = (group: string, kind: string) => [
    ...unit.cluster.all(group, kind),
    ...(unit.deployer === 'helm' ? world.repository.written(group, kind) : []),
  ];
  const { className, storageClass, bindingMode } = storageOf(claim, { all });
  if (claim.at('spec', 'volumeName').text() || className.value === '') return undefined;
  if (storageClass && bindingMode !== 'WaitForFirstConsumer') return undefined;
  const users = unit.objects.filter((object) => mounts(object, claim) && unit.treatment(object).role !== 'skipped');
  if (users.some(startsInTime) || mayBeUsedElsewhere(unit, claim)) return undefined;
  if (!storageClass) return { message: 'unknownClass', level: 'note' };
  const hook = users.map(helmHookOf).find((each) => each?.events.includes('post-install'));
  return {
    message: 'claim',
    data: { storageClass: storageClass.name },
    level:
      hook &&
      users.every(helmHookOf) &&
      unit.release.actions.some(({ name, waits }) => name === 'install' && waits.value)
        ? 'error'
        : 'warning',
    related: [
      { at: storageClass.at('volumeBindingMode'), label: 'its class' },
      { at: hook?.annotation, label: 'this hook mounts it, but only after the wait' },
    ],
  };
}

function mounts(object: KubeObject, claim: KubeObject): boolean {
  if (object.namespace && claim.namespace && !mayEqual(object.namespace, claim.namespace)) return false;
  // A StatefulSet adopts a claim that has the name which it would give.
  const templates = object.at('spec', 'volumeClaimTemplates').items();
  return (
    templates.some((template) => claim.name.startsWith(`${template.at('metadata', 'name').text()}-${object.name}-`)) ||
    podReferences(object).some(({ kind, name }) => kind === claim.kind && mayEqual(name, claim.name))
  );
}

function startsInTime(user: KubeObject): boolean {
  const hook = helmHookOf(user);
  return hook
    ? hook.events.some((event) => event === 'pre-install' || event === 'pre-upgrade')
    : user.kind !== 'CronJob';
}

function mayBeUsedElsewhere(unit: ReleaseUnit, claim: KubeObject): boolean {
  const { cluster } = unit;
  const workload = { group: 'apps', kind: 'Deployment', namespace: claim.namespace };
  if ([unit, ...cluster.units].some(({ gaps }) => gaps.some((gap) => gap.hides?.(workload)))) return true;
  const names = (object: KubeObject) => [...object.at('spec').leaves()].some(([, leaf]) => leaf.value === claim.name);
  return cluster.objects.some((object) =>
    isBuiltInGroup(object.group)
      ? cluster.ownerOf(object) !== unit && mounts(object, claim)
      : !(object.kind === unit.declaration?.kind && object.name === unit.declaration.name) && names(object),
  );
}
