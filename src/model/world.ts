/** Units, clusters and the world. They refer to each other, so they share a file. Each deployer's settings are in units/. */

import { getOrMake, groupBy, memoize } from '../base/collections.ts';
import type { DeployerName } from './deployer-name.ts';
import type { ClusterDoubt, UnitDoubt } from './doubt.ts';
import type { Field } from './field.ts';
import type { FindGivenSchema } from './given-schemas.ts';
import type { KubeObject, Reference } from './object.ts';
import type { Origin } from './origin.ts';
import type { OverlayView } from './overlays.ts';
import type { Gap, Rendered } from './rendered.ts';
import type { PlacedRepeat } from './repeat.ts';
import type { ApplicationSettings } from './units/argo.ts';
import type { Behavior } from './units/behavior.ts';
import type { HelmReleaseSettings, KustomizationSettings } from './units/flux.ts';
import type { HelmSettings } from './units/helm.ts';
import type { GivenVersions } from './version.ts';

/** The objects that are applied together. */
export interface UnitBase extends Rendered, Behavior<Unit> {
  /** For messages: `Kustomization flux-system/apps`. */
  readonly label: string;
  readonly name: string;
  /** Where its objects go. */
  readonly cluster: Cluster;
  readonly parent?: Unit | undefined;
  /** The Kustomization, HelmRelease or Application. Absent for commands and open input. */
  readonly declaration?: KubeObject | undefined;
  readonly declaredAt: Origin;
  /** What is not known about it. */
  readonly doubts: readonly UnitDoubt[];
}

interface ReconciledUnit extends UnitBase {
  /** The cluster whose controller reconciles it. It differs from `cluster` only under `kubeConfig`. */
  readonly home: Cluster;
}

/** What kustomize-controller applies. On open input there is no declaration, and every setting is its default. */
export interface FluxUnit extends ReconciledUnit, KustomizationSettings {
  readonly deployer: 'flux';
}

/** What helm-controller installs. */
export interface HelmReleaseUnit extends ReconciledUnit, HelmReleaseSettings {
  readonly deployer: 'helm-controller';
}

/**
 * One Application. On open input there is no declaration, and every setting is its default. An ApplicationSet whose
 * generator or template fails is a unit too: it is its own declaration, and has neither `spec` nor objects.
 */
export interface ArgoUnit extends UnitBase, ApplicationSettings {
  readonly deployer: 'argo';
}

/** A `helm` command, a helmfile release, or open input that Helm would deploy. */
export interface HelmUnit extends UnitBase, HelmSettings {
  readonly deployer: 'helm';
}

/** Open input whose deployer nothing shows, or a ResourceSet of the Flux Operator. */
export interface PlainUnit extends UnitBase {
  readonly deployer: 'none';
}

export type Unit = FluxUnit | HelmReleaseUnit | ArgoUnit | HelmUnit | PlainUnit;
export type { DeployerName };
export type UnitOf<Name extends DeployerName> = Extract<Unit, { deployer: Name }>;

/** The answer is `unknown`, not `absent`, when a gap or an unresolved name could hide the object. */
export type Lookup = { readonly is: 'found'; readonly object: KubeObject } | { readonly is: 'absent' | 'unknown' };

/** A root and all that it reaches; for Argo CD, an installation. Names are looked up within one. */
export interface Cluster {
  /** The directory, overlay or file of its roots. Clusters of two revisions are matched by this name. */
  readonly name: string;
  /** All clusters. It is there only once they are all built. */
  readonly world: World;
  /** The units that are declared in it, parents first. */
  readonly units: readonly Unit[];
  /** It has a Flux entry point, and every Kustomization and ResourceSet in it was built. */
  readonly closed: boolean;
  /** What is not known about any of its units. */
  readonly doubts: readonly ClusterDoubt[];
  readonly givenVersions: GivenVersions;
  /** What units apply to it, and the manifests that stand beside its roots. */
  readonly objects: readonly KubeObject[];
  /** A missing namespace, on either side, matches any. So does any namespace on a cluster-scoped kind. */
  find(reference: Reference): Lookup;
  all(group: string, kind: string): readonly KubeObject[];
  /** The unit that applies an object. There is none for a manifest that only lies next to the roots. */
  ownerOf(object: KubeObject): Unit | undefined;
  /** The units that an object of this cluster declares. */
  declaredBy(object: Reference): readonly Unit[];
  /** Known for built-in kinds, Flux's and Argo CD's, and those whose CRD is in view. */
  scopeOf(group: string, kind: string): 'namespaced' | 'cluster' | undefined;
}

/** The repository as it is written, for rules that look past what units render. */
export interface RepositoryView {
  /** Every file that is neither ignored by Git nor excluded, sorted. */
  readonly files: readonly string[];
  kind(path: string): 'file' | 'directory' | undefined;
  /** The text of a file, or `undefined` if it cannot be read. */
  textOf(file: string): string | undefined;
  /** Whether the text of a file matches. Each text is searched once, however often it is linted. */
  mentions(file: string, pattern: string | RegExp): boolean;
  /** Those of `files` whose text matches. It is quick for a list that an earlier snapshot had too, such as a unit's inputs. */
  mentioningAmong(files: readonly string[], pattern: string | RegExp): readonly string[];
  /** What `read` makes of the text of a file. It is kept for as long as that text, so `read` must use nothing else. */
  fromText<T>(file: string, read: (text: string) => T): T;
  /** The documents of a file as kubectl reads them, or `undefined` if it is missing or not YAML. */
  documentsOf(file: string): readonly Field[] | undefined;
  /** The objects written in a file, as kubectl would read them. None if it is not YAML. */
  objects(file: string): readonly KubeObject[];
  /** The objects of one kind in all readable files, whether or not a unit reads them. */
  written(group: string, kind: string): readonly KubeObject[];
  /** The objects of one file. If kustomize has read it, that reading serves, which saves parsing it again. */
  writtenIn(file: string): readonly KubeObject[];
  /** Whether `repeatsIn` may find any. Unlike that, it need not be awaited. */
  mayHaveRepeats(file: string): boolean;
  /** The repeated keys of a file that its reader lets pass. The parser that places them is loaded only if there are any. */
  repeatsIn(file: string): Promise<readonly PlacedRepeat[]>;
  /** The same, for YAML inside a string. */
  repeatsWithin(host: Field): Promise<readonly PlacedRepeat[]>;
  /** The comments of a YAML file, each without its `#`. */
  comments(file: string): readonly Field[];
  /** Whether a Git remote has this URL. */
  isOwnUrl(url: string | undefined): boolean;
  /** `undefined` outside Git. */
  isTracked(file: string): boolean | undefined;
  /** What the latest commits did to these files, the newest first. It runs Git, so ask only to confirm a finding. */
  pastEdits(files: readonly string[]): readonly PastEdit[];
}

/** What one commit, or a short run of commits, did to one file. */
export interface PastEdit {
  readonly file: string;
  /** It was made within a week of the last commit. */
  readonly isRecent: boolean;
  readonly isCreation: boolean;
  /** The lines that it took out. */
  readonly removed: readonly string[];
}

export interface UnusedIgnore {
  /** As written; empty if it names none. */
  readonly rule: string;
  readonly known: boolean;
  /** For an unknown rule, the one that was probably meant. */
  readonly nearest?: string | undefined;
  readonly at: Origin;
}

export interface World {
  readonly repository: RepositoryView;
  readonly clusters: readonly Cluster[];
  readonly givenVersions: GivenVersions;
  /** Only with `--schemas`. */
  readonly findGivenSchema?: FindGivenSchema | undefined;
  /** What could not be seen, apart from the gaps of units. */
  readonly gaps: readonly Gap[];
  /** The units of these deployers, or of all. */
  units<Name extends DeployerName = DeployerName>(...deployers: Name[]): readonly UnitOf<Name>[];
  /** Whether a unit that is not open input reads this file. */
  isReached(file: string): boolean;
  /** The files that a unit which fails, or a root which does not parse, would lead to once it is mended. */
  readonly behindFailures: ReadonlySet<string>;
  /** The files that this failed unit would lead to. */
  filesBehind(unit: Unit): ReadonlySet<string>;
  overlays(): OverlayView;
  /** The ignores that hid nothing. Only a rule that runs `last` sees them. */
  readonly unusedIgnores?: readonly UnusedIgnore[];
  /** With `--base`, the same at that revision. */
  readonly base?: World | undefined;
}

/** `world` with only some of its units and clusters. */
export function worldOfUnits(
  world: Omit<World, 'units' | 'clusters'>,
  units: readonly Unit[],
  clusters: readonly Cluster[],
): World {
  const selections = new Map<string, readonly Unit[]>([['', units]]);
  return {
    ...world,
    clusters,
    units: <Name extends DeployerName>(...names: Name[]) =>
      getOrMake(selections, names.join(), () =>
        units.filter((unit) => names.some((name) => name === unit.deployer)),
      ) as readonly UnitOf<Name>[],
  };
}

/** Clusters often hold units of the same label. */
export const unitsByLabel = memoize((world: World) => groupBy(world.units(), ({ label }) => label));
