import {
  type ArgoUnit,
  applicationOption,
  applicationsOf,
  applyMethodOf,
  coverageOf,
  defineRule,
  groupBy,
  isTracked,
  type KubeObject,
  objectOption,
  optionInForce,
  type Report,
  someTitles,
  type World,
} from '../../src/analysis/index.ts';

const VOLUME_NAME = ['spec', 'volumeName'];
const FIX = 'put Replace=true only on the objects that need it; for large objects, use ServerSideApply=true';

export default defineRule({
  id: 'argo/replace-unsafe',
  level: 'error',
  messages: {
    refused: {
      problem: 'Replace=true applies to {{list claims}}, and a bound claim cannot be replaced',
      effect: 'the replacement lacks the volumeName that binding sets, so each sync that applies it fails',
      fix: FIX,
    },
    deleted: {
      problem: 'Replace=true with Force=true deletes {{list claims}} on each sync that applies it',
      effect: 'its data is lost, or the sync hangs while a pod mounts it',
      fix: 'remove Force=true from the claim, and keep Replace=true away from it',
    },
  },
  units: applicationsOf,
  *checkUnit(unit, world) {
    const claims = unit.objects.filter((object) => object.is('', 'PersistentVolumeClaim') && isTracked(object));
    for (const [message, harmed] of groupBy(claims, (claim) => harmTo(world, unit, claim))) {
      if (message) yield* reports(unit, message, harmed);
    }
  },
});

type Harm = 'refused' | 'deleted';

/** The Application's option is one line to edit, however many claims it reaches. */
function* reports(unit: ArgoUnit, message: Harm, harmed: readonly KubeObject[]): Generator<Report<Harm>> {
  const general = applicationOption(unit, 'Replace=true');
  for (const [option, claims] of groupBy(harmed, (claim) => optionInForce(unit, claim, 'Replace=true'))) {
    if (!option) continue;
    yield {
      message,
      data: { claims: someTitles(claims) },
      level: applicationOption(unit, 'ApplyOutOfSyncOnly=true') ? 'warning' : 'error',
      at: option.within('Replace=true'),
      subject: option,
      unit,
      object: option === general ? unit.declaration : claims[0],
      related: claims.map((claim) => ({ at: claim.at('metadata', 'name'), label: 'the claim' })),
    };
  }
}

function harmTo(world: World, unit: ArgoUnit, claim: KubeObject): Harm | undefined {
  if (applyMethodOf(unit, claim) !== 'replace') return undefined;
  if (objectOption(unit, claim, 'Force=true')) return 'deleted';
  const keepsVolume = claim.at(...VOLUME_NAME).text() || coverageOf(world, unit, claim, VOLUME_NAME) === 'respected';
  return keepsVolume ? undefined : 'refused';
}
