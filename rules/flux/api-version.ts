import {
  atLeast,
  blockedBy,
  type Cluster,
  crdsIn,
  defineRule,
  doubtsOfVersion,
  hasEntryPoint,
  IMAGE_GROUP,
  installationOf,
  isFluxGroup,
  type KubeObject,
  kindDefinedBy,
  kindId,
  memoize,
  type Report,
  SOURCE_GROUP,
  servedVersionsOf,
  type Version,
  type World,
} from '../../src/analysis/index.ts';
import { fieldsNewerThan, type Unserved, unserved } from './api-version/served.ts';

type Fault = Report<'removed' | 'tooNew' | 'neverServed' | 'field' | 'updated' | 'assumed'>;

const FLUX = 'Flux {{flux}}{{#if assumed}} (assumed){{/if}}';
const effect = 'the API server answers "no matches for kind", and the rest of the Kustomization is held up';
const fix =
  '{{#if served}}apiVersion: {{served}}, and check the fields against it{{else}}upgrade Flux{{/if}}{{#if assumed}}; or give your version with --flux-version{{/if}}';

export default defineRule({
  id: 'flux/api-version',
  level: 'error',
  doubts: { 'version-assumed': 'warning' },
  supersedes: ['k8s/unknown-field', 'k8s/unknown-kind'],
  messages: {
    removed: { problem: `${FLUX} no longer serves {{kind}} {{version}}, which {{release}} removed`, effect, fix },
    tooNew: { problem: `${FLUX} does not yet serve {{kind}} {{version}}, which came with {{release}}`, effect, fix },
    neverServed: { problem: `${FLUX} has no {{kind}} {{version}}`, effect, fix },
    field: {
      problem: `a {{kind}} of ${FLUX} has no {{field}}, which came with {{release}}`,
      effect: 'the API server answers "field not declared in schema", and the rest of the Kustomization is held up',
      fix: 'remove the field, or upgrade Flux to {{release}}',
    },
    updated: {
      problem: `${FLUX} no longer gives .Updated to a commit message template`,
      effect: 'the automation stalls, and updates no image',
      fix: 'use .Changed, whose fields differ',
    },
    assumed: {
      problem: 'Flux {{flux}} is assumed, and it does not serve what these objects use',
      effect: 'on that version the API server refuses them, and the rest of the Kustomization is held up',
      fix: 'give your version with --flux-version, or as versions.flux in .synclint.yaml; if it is {{flux}}, update each object',
    },
  },
  *checkCluster(cluster) {
    const objects = cluster.objects.filter(({ group }) => isFluxGroup(group));
    if (!objects.length) return;
    const flux = likelyVersion(cluster);
    for (const object of objects) {
      for (const fault of faultsOf(object, flux, cluster)) yield* placed(fault, object, flux, cluster);
    }
  },
});

/** Roots without an entry point probably join a cluster whose version the repository shows. */
function likelyVersion(cluster: Cluster): Version {
  const { version } = installationOf(cluster);
  if (isPinnedInNewerApi(version, cluster)) return { ...version, assumed: true };
  const shown = version.assumed && !hasEntryPoint(cluster) && newestShown(cluster.world);
  return shown ? { ...shown, assumed: true } : version;
}

/** A Flux that could not read the object which pins it was installed some other way, so the pin may be stale. */
function isPinnedInNewerApi(version: Version, cluster: Cluster): boolean {
  const { shownAt } = version;
  if (shownAt?.kind !== 'yaml') return false;
  const holdsPin = ({ origin }: KubeObject) =>
    origin.kind === 'yaml' && origin.file === shownAt.file && origin.document === shownAt.document;
  const pins = cluster.all(SOURCE_GROUP, 'OCIRepository').filter(holdsPin);
  return pins.some((source) => unserved(source, version)?.because === 'tooNew');
}

const newestShown = memoize((world: World): Version | undefined => {
  const shown = world.clusters.map((cluster) => installationOf(cluster).version).filter(({ assumed }) => !assumed);
  return shown.find((version) => shown.every((other) => atLeast(version, other.number)));
});

function* faultsOf(object: KubeObject, flux: Version, cluster: Cluster): Generator<Fault> {
  // A manifest beside a root may get its variables from a Kustomization that is not in the repository.
  const isOpen = () => object.at('apiVersion').unknown || object.version.includes('${');
  const reason = unserved(object, flux);
  if (reason && !isOpen() && !hasCrdInView(object, cluster)) yield versionFault(object, reason);
  for (const { field, name, added } of fieldsNewerThan(object, flux)) {
    yield { message: 'field', data: { field: name, release: added }, at: field.keyOrigin, subject: field };
  }
  const template = object.at('spec', 'git', 'commit', 'messageTemplate');
  if (object.is(IMAGE_GROUP, 'ImageUpdateAutomation') && atLeast(flux, '2.7') && usesUpdated(template.string())) {
    yield { message: 'updated', at: template.within('.Updated'), subject: template };
  }
}

function versionFault(object: KubeObject, { because, release, served }: Unserved): Fault {
  const at = object.at('apiVersion');
  const to = served && `${object.group}/${served}`;
  return {
    message: because,
    data: { version: object.version, release, served: to },
    at,
    subject: at,
    fix: to ? { safe: false, edits: [{ set: at, to }] } : undefined,
  };
}

/** Completes a fault with what all reports of this rule share. An object that is not applied gets no report. */
function placed(fault: Fault, object: KubeObject, flux: Version, cluster: Cluster): Fault[] {
  const owner = cluster.ownerOf(object);
  // An object that has no owner and is in no file only stands in for one that `flux bootstrap` creates.
  if (owner ? owner.treatment(object).role === 'skipped' : object.origin.kind !== 'yaml') return [];
  return [
    {
      ...fault,
      data: { ...fault.data, kind: object.kind, flux: flux.number, assumed: flux.assumed },
      restsOn: doubtsOfVersion(flux),
      doubts:
        fault.message === 'removed' && mayRunOlderFlux(object, flux, cluster)
          ? { 'version-assumed': 'note' }
          : undefined,
      unit: owner ?? cluster.declaredBy(object)[0],
      object,
      related: [{ at: flux.shownAt, label: 'this shows the version of Flux' }],
      blocks: owner && fault.message !== 'updated' ? blockedBy(owner, 'applied') : undefined,
      cause: flux.assumed ? assumption(fault, object, flux) : undefined,
    },
  ];
}

/** Nothing shows the version, and no object of this kind has moved on, so the cluster probably still serves it. */
const mayRunOlderFlux = ({ group, kind }: KubeObject, flux: Version, cluster: Cluster): boolean =>
  !flux.shownAt && cluster.all(group, kind).every((other) => unserved(other, flux));

/** Giving the version may mend all but a version that no Flux has. */
function assumption({ message, data = {} }: Fault, { kind, version }: KubeObject, flux: Version): Fault['cause'] {
  if (message === 'neverServed') return undefined;
  if (message === 'updated') return { key: message };
  const when = `${message === 'removed' ? 'removed in' : 'came with'} ${data.release}`;
  const label = `${kind} ${data.field ?? version}, ${when}${data.served ? `; use ${data.served}` : ''}`;
  return { key: flux.number, message: 'assumed', label };
}

/** A CRD that the repository applies knows better than any table. */
const hasCrdInView = ({ group, kind, version }: KubeObject, cluster: Cluster): boolean =>
  crdsIn(cluster)
    .filter((crd) => kindId(kindDefinedBy(crd)) === kindId({ group, kind }))
    .some((crd) => servedVersionsOf(crd).some((each) => each.at('name').value === version));

const usesUpdated = (template = ''): boolean =>
  template
    .split('{{')
    .slice(1)
    .map((rest) => rest.split('}}', 1)[0] ?? '')
    .some((action) => !/^-? ?\/\*/.test(action) && /(?<![\w)"])\.Updated\b/.test(action));
