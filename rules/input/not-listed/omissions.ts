/** Tells an unlisted file that was probably forgotten from one that is only left over. */

import {
  basename,
  dirname,
  type Field,
  groupBy,
  HELM_GROUP,
  isWorkload,
  type KubeObject,
  manifestsIn,
  relativePath,
  type Unit,
  type Unlisted,
  unlistedIn,
  usageOf,
  type World,
  withoutParked,
} from '../../../src/analysis/index.ts';
import { hasEffect } from './effect.ts';

export interface Omission extends Unlisted {
  /** The units that build its owner. */
  readonly units: readonly Unit[];
  /** What the file would add to those units: new objects, a change to one of theirs, or a second copy. */
  readonly role: 'resource' | 'patch' | 'copy';
  readonly isForgotten: boolean;
}

/** A directory with more unlisted files than this is taken for a place where files are kept on purpose. */
const MAX_IN_DIRECTORY = 2;
/** A repository with more unlisted files than this is taken to switch things off by removing their entries. */
const MAX_IN_REPOSITORY = 10;
/** People run these by hand. */
const ONE_OFF_KINDS = new Set(['Job', 'Pod', 'Workflow', 'PipelineRun', 'TaskRun', 'Backup', 'Restore']);
/** The first of these in a cluster is applied by hand. */
const ROOT_KINDS = new Set(['Application', 'ApplicationSet', 'Kustomization', 'FluxInstance']);

export function omissionsIn(world: World): Omission[] {
  const all = withoutParked(world, unlistedIn(world))
    .map((unlisted) => {
      const units = usageOf(world).buildersOf(unlisted.owner);
      return { ...unlisted, units, role: roleOf(unlisted, units) };
    })
    .map((each) => ({ ...each, change: world.base && changeOf(world, world.base, each) }))
    // An environment's directory often keeps the patch of an app that is switched off, which then looks like a
    // resource.
    .filter(({ layout, role, change }) => layout !== 'environment' || role !== 'resource' || change === 'added');
  const byDirectory = groupBy(all, ({ among }) => among);
  const isHabit = all.filter(({ layout, role }) => layout === 'own' && role === 'resource').length > MAX_IN_REPOSITORY;

  function looksForgotten(omission: Omit<Omission, 'isForgotten'>): boolean {
    const { layout, role, among, neighbours, deadEntry, objects } = omission;
    if (layout === 'environment') return role === 'patch' && !hasOtherPatch(omission);
    if (layout === 'shared' && !deadEntry) return false;
    // A component is there to be opted into.
    if (deadEntry && world.overlays().isComponent(deadEntry.by)) return false;
    const count = byDirectory.get(among)?.length ?? 1;
    if (count > MAX_IN_DIRECTORY || count > Math.max(1, neighbours.length)) return false;
    if (role !== 'resource') return role === 'patch';
    if (isSuperseded(world, omission) || isReplacedByOperator(omission)) return false;
    return !isHabit && (all.length === 1 || !objects.some(isApp)) && wouldAct(world, omission);
  }

  const suspects = all.filter((each) => !each.change && looksForgotten(each));
  const forgotten = new Set(withoutDelisted(world, suspects));
  return all.map((each) => ({ ...each, isForgotten: each.change === 'added' || forgotten.has(each) }));
}

/** Leaves out the resources whose entry a commit took out while the file stayed, since that is how one is switched off. */
function withoutDelisted<Each extends Omit<Omission, 'isForgotten'>>(world: World, suspects: readonly Each[]): Each[] {
  const kustomizationOf = ({ owner }: Each) => world.overlays().fileIn(owner) ?? owner;
  const resources = suspects.filter(({ role }) => role === 'resource');
  const edits = world.repository.pastEdits(resources.flatMap((each) => [each.file, kustomizationOf(each)]));
  const wasDelisted = (each: Each) => {
    const entry = relativePath(each.owner, each.path);
    const isEntry = (line: string) => /^\s*- +["']?(?:\.\/)?([^\s"']+?)\/?(?:[\s"']|$)/.exec(line)?.[1] === entry;
    const last = edits.find(({ file, isCreation, removed }) =>
      file === each.file ? isCreation : file === kustomizationOf(each) && removed.some(isEntry),
    );
    // An entry that was lost by accident is missed within days.
    return last !== undefined && !last.isCreation && !last.isRecent;
  };
  return suspects.filter((each) => !wasDelisted(each));
}

/** Whether the change under review adds the file, or takes its entry out and keeps it. */
function changeOf(
  { repository }: World,
  base: World,
  { path, file, deadEntry }: Unlisted,
): 'added' | 'delisted' | undefined {
  if (base.repository.kind(file)) return !deadEntry && base.overlays().listingsOf(path).length ? 'delisted' : undefined;
  const wasMoved = base.repository.files.some(
    (old) => basename(old) === basename(file) && !repository.kind(old) && !base.isReached(old),
  );
  return wasMoved ? undefined : 'added';
}

function roleOf({ objects, layout }: Unlisted, units: readonly Unit[]): Omission['role'] {
  const deployed = units.flatMap((unit) => unit.objects);
  const roles = objects.map((object) => {
    const namesakes = deployed.filter((other) => isNamesake(object, other));
    if (!namesakes.length) return units.some((unit) => isAppliedBeside(unit, object)) ? 'copy' : 'resource';
    const isPatchOf = (other: KubeObject) =>
      changes(object, other) && (layout === 'environment' || isPart(object, other));
    return namesakes.every(isPatchOf) ? 'patch' : 'copy';
  });
  return roles.includes('copy') ? 'copy' : roles.includes('patch') ? 'patch' : 'resource';
}

/**
 * Whether another unit applies the object to the same cluster. One Argo CD serves many clusters, so its units do not
 * count.
 */
const isAppliedBeside = ({ deployer, cluster }: Unit, { group, kind, name, namespace }: KubeObject): boolean =>
  deployer === 'flux' &&
  cluster
    .all(group, kind)
    .some((other) => other.name === name && other.namespace === namespace && cluster.ownerOf(other));

const hasVariable = ({ value }: Field): boolean => typeof value === 'string' && value.includes('${');

const isNamesake = (written: KubeObject, deployed: KubeObject): boolean =>
  deployed.is(written.group, written.kind) &&
  (written.name === (deployed.provenance.renames?.[0]?.from ?? deployed.name) ||
    hasVariable(written.at('metadata', 'name')));

const IDENTITY = /^(?:apiVersion|kind|metadata\.name(?:space)?)$/;

const contentOf = (object: KubeObject) => [...object.leaves()].filter(([path]) => !IDENTITY.test(path.join('.')));

const changes = (written: KubeObject, deployed: KubeObject): boolean =>
  contentOf(written).some(([path, leaf]) => !hasVariable(leaf) && leaf.value !== deployed.at(...path).value);

/**
 * Whether an object has at most half the fields of the deployed one, which makes it a patch and not another version.
 */
const isPart = (written: KubeObject, deployed: KubeObject): boolean =>
  contentOf(written).length <= Math.ceil(contentOf(deployed).length / 2);

/**
 * Its owner lists an address that ends in its name, a file of the same name and text elsewhere, or a later version of
 * it, as `db-v4.yaml` is of `db-v2.yaml`.
 */
function isSuperseded({ repository, overlays }: World, { file, owner }: Unlisted): boolean {
  const addresses = repository.textOf(overlays().fileIn(owner) ?? owner)?.match(/(?<=^ *- ["']?)https:[^\s"']+/gm);
  if (addresses?.some((address) => basename(address) === basename(file))) return true;
  const versionOf = (path: string) => /^(.*[-_.]v)(\d+)\.ya?ml$/.exec(path) ?? [];
  const [, stem, version] = versionOf(file);
  return overlays()
    .listingsIn(owner)
    .some(({ path }) => {
      const [, otherStem, otherVersion] = versionOf(path);
      if (stem && stem === otherStem) return Number(otherVersion) > Number(version);
      return basename(path) === basename(file) && repository.textOf(path) === repository.textOf(file);
    });
}

/** The Flux Operator installs what `flux bootstrap` wrote into these files. */
const isReplacedByOperator = ({ file, units }: Omit<Omission, 'isForgotten'>): boolean =>
  basename(file).startsWith('gotk-') &&
  units.some(({ objects }) => objects.some(({ kind }) => kind === 'FluxInstance'));

/** The overlay takes the patch of another environment from that directory, which may be what is wanted. */
const hasOtherPatch = ({ neighbours, owner }: Unlisted): boolean =>
  neighbours.some(({ by, role }) => by === owner && role === 'patch');

/** Whether listing the file would deploy something that has an effect and is meant to stay. */
function wouldAct(world: World, omission: Omit<Omission, 'isForgotten'>): boolean {
  const { objects, neighbours, units } = omission;
  if (objects.some(({ kind }) => ONE_OFF_KINDS.has(kind))) return false;
  // Where nothing decrypts it, it can only be applied by hand.
  if (objects.some((object) => object.at('sops').present) && !units.some(decrypts)) return false;
  const root = objects.find(({ kind }) => ROOT_KINDS.has(kind));
  if (root) {
    const files = neighbours.flatMap(({ path }) => [...world.overlays().closureOf(path), path]);
    return files.some((file) => manifestsIn(world, file).some((other) => other.is(root.group, root.kind)));
  }
  return objects.some((object) => hasEffect(world, object, units)) || isListedElsewhere(world, omission);
}

const decrypts = (unit: Unit): boolean => unit.deployer === 'flux' && unit.spec.at('decryption').present;

/** Whoever adds an app sees at once that it does not come up, so one that stays unlisted is probably switched off. */
const isApp = (object: KubeObject): boolean =>
  ROOT_KINDS.has(object.kind) ||
  object.is(HELM_GROUP, 'HelmRelease') ||
  (isWorkload(object) && object.group !== 'batch');

/** Every overlay beside its owner that has this object in a file of this name lists it, and there are several. */
function isListedElsewhere(world: World, { path, file, owner, objects: [{ kind, name }] }: Unlisted): boolean {
  const overlays = world.overlays();
  const twins = overlays.directories
    .filter((directory) => directory !== owner && dirname(directory) === dirname(owner))
    .map((directory) => `${directory}/${basename(path)}`)
    .filter((twin) => world.repository.kind(twin))
    .filter(
      (twin) => path !== file || manifestsIn(world, twin).some((each) => each.kind === kind && each.name === name),
    );
  return twins.length > 1 && twins.every((twin) => overlays.listingsOf(twin).length);
}
