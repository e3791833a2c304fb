import {
  childPath,
  defineRule,
  GUESSES,
  hasDoubt,
  isAttached,
  isOpenChart,
  isSubmitted,
  type KubeObject,
  type Mention,
  mayShareNamespace,
  memoize,
  namespaceOf,
  objectsOfKind,
  podReferences,
  type Report,
  storageOf,
  type Unit,
  type World,
} from '../../src/analysis/index.ts';
import { keepsOldPods, replicasOf, staysOnOneNode } from './rollout-deadlock/rollout.ts';

const CLAIM = 'PersistentVolumeClaim';

const problem =
  'Deployment {{name}} keeps its old pod until a new one is ready, and both need the {{mode}} claim {{claim}}';
const stall = 'gets "Multi-Attach error", and the rollout ends in ProgressDeadlineExceeded';
const fix =
  '{{#if single}}let the old pod go first, with maxSurge: 0 and maxUnavailable: 1 under strategy.rollingUpdate' +
  '{{else}}use a ReadWriteMany claim, or a StatefulSet with a claim for each pod{{/if}}';

const messages = {
  onePod: { problem, effect: 'at the next change of the pod template, the new pod is never scheduled', fix },
  disk: { problem, effect: `at the next change of the pod template, a new pod on another node ${stall}`, fix },
  anyStorage: {
    problem,
    effect: `if the claim is a disk that attaches to one node, a new pod on another node ${stall}`,
    fix,
  },
  shared: {
    problem,
    effect: `other pods share the claim already; unless they all stay on one node or it is a network file system, a new pod ${stall}`,
    fix,
  },
};

type Fault = Report<keyof typeof messages>;

export default defineRule({
  id: 'k8s/rollout-deadlock',
  level: 'warning',
  messages,
  objects: objectsOfKind('apps', 'Deployment'),
  *checkObject({ object, unit }) {
    if (!keepsOldPods(object) || !isSubmitted(unit, object)) return;
    const faults = claimsMountedBy(object).flatMap((reference) => faultOf(unit, object, reference) ?? []);
    const worst = faults.find(({ level }) => level === 'warning') ?? faults[0];
    if (worst) yield worst;
  },
});

const claimsMountedBy = (object: KubeObject): Mention[] =>
  podReferences(object).filter(({ kind, unmounted, at }) => kind === CLAIM && !unmounted && !at.unknown);

function faultOf(unit: Unit, object: KubeObject, reference: Mention): Fault | undefined {
  const namespace = namespaceOf(unit, object);
  const isMeant = (claim: KubeObject) =>
    claim.is('', CLAIM) && claim.name === reference.name && mayShareNamespace(claim.namespace, namespace);
  const claim = unit.objects.find(isMeant) ?? unit.cluster.all('', CLAIM).find(isMeant);
  const modes = claim?.at('spec', 'accessModes').items() ?? [];
  const mode = modes.find(({ value }) => value === 'ReadWriteOncePod') ?? modes[0];
  if (!claim || !mode || modes.some(({ value }) => value !== 'ReadWriteOnce' && value !== 'ReadWriteOncePod'))
    return undefined;
  const risk =
    mode.value === 'ReadWriteOncePod'
      ? ({ message: 'onePod', level: 'warning' } as const)
      : riskOfStorage(unit, object, claim);
  const strategy = object.at('spec', 'strategy');
  const written = strategy.at('rollingUpdate', 'maxUnavailable').ifPresent() ?? strategy.ifPresent()?.keyOrigin;
  return (
    risk && {
      ...risk,
      data: { name: object.name, claim: claim.name, mode: mode.text(), single: replicasOf(object) === 1 },
      at: written ?? reference.at,
      unit,
      object,
      related: [
        { at: mode, label: 'the access mode' },
        { at: storageOf(claim, unit.cluster).className.ifPresent(), label: 'its class' },
      ],
    }
  );
}

function riskOfStorage(
  unit: Unit,
  object: KubeObject,
  claim: KubeObject,
): Pick<Fault, 'message' | 'level'> | undefined {
  const attached = isAttached(claim, unit.cluster);
  if (attached === false || staysOnOneNode(object)) return undefined;
  if (replicasOf(object) !== 1 || isMountedByAnother(unit, object, claim)) return { message: 'shared', level: 'note' };
  if (attached) return { message: 'disk', level: hasOneNode(unit.cluster.world) ? 'note' : 'warning' };
  // Beside charts that are deployed, it is for its owner's own cluster, and not for users with any storage.
  const isForOthers = isOpenChart(unit) && !hasDoubt(unit.cluster, 'maybe-leftover');
  return { message: 'anyStorage', level: isForOthers && !offersRecreate(unit) ? 'warning' : 'note' };
}

const hasOneNode = memoize(({ repository }: World): boolean =>
  repository.files.some((file) => /^[^/]+\.md$/.test(file) && repository.mentions(file, GUESSES.singleNode)),
);

/** Its author has seen the choice, and leaves it to users, who know their storage. */
const offersRecreate = ({ charts, cluster }: Unit): boolean =>
  charts.some(
    ({ directory }) =>
      directory && cluster.world.repository.mentions(childPath(directory, 'values.yaml'), /#.*\bRecreate\b/),
  );

function isMountedByAnother(unit: Unit, deployment: KubeObject, claim: KubeObject): boolean {
  return (hasDoubt(unit, 'open-input') ? unit.objects : unit.cluster.objects).some(
    (other) =>
      !(other.kind === deployment.kind && other.name === deployment.name) &&
      mayShareNamespace(other.namespace, deployment.namespace) &&
      claimsMountedBy(other).some(({ name }) => name === claim.name),
  );
}
