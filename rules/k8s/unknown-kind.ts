import {
  type Applied,
  appliedIn,
  blockedByRefusalOf,
  builtInKinds,
  bundledKinds,
  bundledVersionsOf,
  type Cluster,
  cachePer,
  crdsFor,
  crdsIn,
  defineRule,
  editDistance,
  flatMap,
  type GroupKind,
  hasEverBeenBuiltIn,
  isBuiltInGroup,
  isDescribed,
  isOpenManifests,
  isSlip,
  isUnknown,
  type KubeObject,
  kindDefinedBy,
  kindId,
  mayEqual,
  memoize,
  nearest,
  type Report,
  releaseIn,
  servedVersionsOf,
  uniqueBy,
} from '../../src/analysis/index.ts';

type Fault = Report<'kind' | 'group' | 'version'>;

const effect = 'the apply fails with "no matches for kind"';

export default defineRule({
  id: 'k8s/unknown-kind',
  level: 'error',
  messages: {
    kind: {
      problem: '{{written}} has no kind {{kind}}',
      effect,
      fix: '{{#if meant}}kind: {{meant}}{{else}}give it the apiVersion of the CRD that defines it{{/if}}',
    },
    group: { problem: '{{kind}} is in {{meant}}, not {{group}}', effect, fix: 'apiVersion: {{apiVersion}}' },
    version: {
      problem: 'the CRD of {{kind}} does not serve {{written}}',
      effect,
      fix: 'use {{list served}}, and check the fields against it',
    },
  },
  objects: appliedIn,
  checkObject(applied) {
    const { object, unit } = applied;
    const crds = crdsFor(applied);
    const fault = crds.length ? versionFault(object, crds) : kindFault(applied);
    if (!fault) return [];
    const written = object.at('apiVersion').string() ?? '';
    // Other characters show a placeholder that some other tool fills in.
    if (!/^[\w./-]+$/.test(written + object.kind) || isUnknown(written + object.kind)) return [];
    const data = { ...fault.data, written, kind: object.kind, group: object.group || 'the core group' };
    return [{ ...fault, data, unit, object, blocks: blockedByRefusalOf(applied) }];
  },
});

const servedNamesOf = memoize((crd: KubeObject) => servedVersionsOf(crd).map((each) => each.at('name').text() ?? ''));

function versionFault(object: KubeObject, crds: readonly KubeObject[]): Fault | undefined {
  const names = flatMap(crds, servedNamesOf);
  if (!names.length || names.some((name) => mayEqual(name, object.version))) return undefined;
  const served = [...new Set(names)].map((name) => `${object.group}/${name}`);
  const at = object.at('apiVersion');
  const related = [{ at: crds[0]?.at('spec', 'versions').keyOrigin, label: 'its CRD' }];
  return { message: 'version', data: { served }, at, subject: at, related };
}

const BUNDLED = uniqueBy([...builtInKinds, ...bundledKinds], kindId);
const perKind = cachePer<Cluster, string, GroupKind | undefined>();

function kindFault({ object, cluster, unit }: Applied): Fault | undefined {
  const isBuiltIn = isBuiltInGroup(object.group);
  // `k8s/api-version` judges the group and version of a built-in kind.
  if (bundledVersionsOf(object).length || (isBuiltIn && hasEverBeenBuiltIn(object.kind))) return undefined;
  if (cluster.world.findGivenSchema?.(object)) return undefined;
  const meant = perKind(cluster, kindId(object), () => kindMeantBy(object, cluster));
  if (meant?.kind === object.kind) {
    const at = object.at('apiVersion');
    const apiVersion = [meant.group, bundledVersionsOf(meant)[0]?.version ?? object.version].filter(Boolean).join('/');
    const fix = { safe: false, edits: [{ set: at, to: apiVersion }] };
    return { message: 'group', data: { meant: meant.group, apiVersion }, at, fix };
  }
  const at = object.at('kind');
  if (meant)
    return {
      message: 'kind',
      data: { meant: meant.kind },
      at,
      fix: { safe: true, edits: [{ set: at, to: meant.kind }] },
    };
  // A loose file may be some program's configuration, such as a kubeconfig. Only a group with a dot still gains kinds.
  const release = releaseIn(cluster, 'kube');
  const isComplete = !object.group.includes('.') || (!release.assumed && isDescribed('kube', release));
  return isBuiltIn && isComplete && unit && !isOpenManifests(unit) ? { message: 'kind', at } : undefined;
}

function kindMeantBy({ group, kind }: GroupKind, cluster: Cluster): GroupKind | undefined {
  const known = [...BUNDLED, ...crdsIn(cluster).map(kindDefinedBy)];
  if (known.some((other) => other.group === group && other.kind === kind)) return undefined;
  const siblings = known.filter((other) => other.group === group).map((other) => other.kind);
  // Not all of a custom group's CRDs need be in view, so only a slip of the finger counts there.
  const spelling = isBuiltInGroup(group)
    ? nearest(kind, siblings)
    : siblings.find((other) => other.toLowerCase() === kind.toLowerCase() || isSlip(other, kind));
  if (spelling) return { group, kind: spelling };
  return known.find((other) => other.kind === kind && isMistakenFor(group, other.group));
}

/** `x-k8s.io` is where Kubernetes' side projects live, and no slip for `k8s.io`. */
function isMistakenFor(written: string, group: string): boolean {
  const isFlux = (name: string) => /\bfluxcd\.(?:io|com)$/.test(name);
  if (isBuiltInGroup(written) || (isFlux(written) && isFlux(group) && written.includes('toolkit'))) return true;
  return (
    group.includes('.') && written.includes('x-k8s') === group.includes('x-k8s') && editDistance(written, group) === 1
  );
}
