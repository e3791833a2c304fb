import {
  actionOf,
  defineRule,
  fileOf,
  groupBy,
  hasDoubt,
  helmHookOf,
  isCrd,
  isRenderedBy,
  type KubeObject,
  kindDefinedBy,
  kindId,
  plainObjectsOf,
  type ReleaseUnit,
  releasesIn,
  type World,
} from '../../src/analysis/index.ts';

export default defineRule({
  id: 'helm/crd-order',
  level: 'error',
  messages: {
    together: {
      problem:
        '{{kind}} {{name}} is installed together with its CRD, but Helm resolves every kind before it creates anything',
      effect: 'on a cluster without the CRD, the install fails with "ensure CRDs are installed first"',
      fix: 'move the CRD to crds/ or to an earlier release; a pre-install hook comes too late as well',
    },
  },
  units: releasesIn,
  *checkUnit(unit, world) {
    const crds = groupBy(unit.objects.filter(isCrd), definedBy);
    const install = crds.size ? actionOf(unit, 'install') : undefined;
    if (!install) return;
    for (const object of plainObjectsOf(unit).filter((each) => isRenderedBy(install, each))) {
      const copies = crds.get(`${object.group}/${object.kind}`);
      if (!copies?.every(isTemplated) || comesFromElsewhere(world, unit, copies[0])) continue;
      if (testsForItsApi(world, object)) continue;
      yield {
        message: 'together',
        data: { kind: object.kind, name: object.name },
        level: hasDoubt(unit, 'open-input') ? 'error' : 'warning',
        at: object.at('kind'),
        absent: copies[0].name,
        related: [{ at: copies[0].at('metadata', 'name'), label: 'its CRD' }],
        unit,
        object,
      };
    }
  },
});

const definedBy = (crd: KubeObject): string => kindId(kindDefinedBy(crd));

/**
 * Whether the object's template tests `.Capabilities` for its API group. The template of a packaged or remote chart
 * cannot be read, and is taken to have no such test.
 */
const testsForItsApi = (world: World, object: KubeObject): boolean =>
  (world.repository.textOf(fileOf(object.origin)) ?? '')
    .split('\n')
    .some((line) => line.includes('.Capabilities.APIVersions') && line.includes(object.group));

const isTemplated = (crd: KubeObject): boolean =>
  crd.origin.kind === 'template' && !crd.provenance.chartCrd && !helmHookOf(crd)?.dropped;

/**
 * Whether another unit applies the CRD. Another release of the same chart counts only if it has no object of that kind.
 * A helm command names no cluster, so for one any unit counts.
 */
function comesFromElsewhere(world: World, unit: ReleaseUnit, crd: KubeObject): boolean {
  if (hasDoubt(unit, 'open-input')) return false;
  const defined = definedBy(crd);
  const others = (unit.deployer === 'helm' ? world.units() : unit.cluster.units).filter(
    (other) => other !== unit && !hasDoubt(other, 'open-input'),
  );
  return others.some(({ objects }) => {
    const copy = objects.find((object) => isCrd(object) && definedBy(object) === defined);
    const sharesFault = () => objects.some(({ group, kind }) => `${group}/${kind}` === defined);
    return copy !== undefined && (fileOf(copy.origin) !== fileOf(crd.origin) || !sharesFault());
  });
}
