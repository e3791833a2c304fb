import type { Pause } from '../base/pause.ts';
import type { FindGivenSchema } from '../model/given-schemas.ts';
import type { KubeObject, Reference } from '../model/object.ts';
import type { Gap } from '../model/rendered.ts';
import type { Behavior } from '../model/units/behavior.ts';
import type { Cluster, Unit, UnitBase } from '../model/world.ts';
import type { RenderContext } from '../render/context.ts';

export interface DeployContext extends RenderContext {
  /** Flux substitutions that live only in the cluster, by a glob over the cluster's name. */
  readonly variables: Readonly<Record<string, Readonly<Record<string, string>>>>;
  readonly findGivenSchema?: FindGivenSchema | undefined;
  /** Whether a path lies under or above what is reported on. */
  overlaps(path: string): boolean;
  /** Whether a PATH names this directory, or something in it. */
  isAimedAt(directory: string): boolean;
  readonly pause: Pause;
}

/** Where a declaration was found. The cluster is still growing, so what it lacks may yet come. */
export interface Placement {
  readonly cluster: Cluster;
  readonly parent?: Unit | undefined;
  /** The declaration is an entry point's own. */
  readonly entryPoint: boolean;
  /** Another cluster that this one deploys to, such as by `kubeConfig`. Equal keys give the same one. */
  remote(key: string): Cluster;
  /** Records what could not be seen when there is no unit to carry it. It keeps the cluster from being closed. */
  addGap(gap: Gap): void;
}

/** Where a controller is known to start in one cluster. */
export interface EntryPoint {
  /** The directory that it syncs, which names the cluster. */
  readonly name: string;
  readonly declaration: KubeObject;
  /** What exists before the first sync, such as the bootstrap source. A unit's copy of one takes its place. */
  readonly seeds: readonly KubeObject[];
}

/** Units that no object declares, such as the commands of one script. They form one cluster. */
export interface Standalone {
  readonly name: string;
  build(placement: Placement): Promise<Unit[]>;
}

/** Open input, rendered and ready for a deployer to add its own settings. */
export type OpenInput = Omit<UnitBase, keyof Behavior<Unit>>;

/** A controller that turns objects of some kinds into units. */
export interface Controller {
  /** Matches the text of any file or template that holds such an object. */
  readonly mark: RegExp;
  /** Whether the roots of one directory or overlay form one cluster. If not, each is its own. */
  readonly rootsShareCluster: boolean;
  /** Whether the object is one of its kinds, and whole: a fragment that only patches another declares nothing. */
  declares(object: KubeObject): boolean;
  /** The directories that it probably reads. This only orders the search for roots, so a guess will do. */
  pathsOf(context: DeployContext, declaration: KubeObject): readonly string[] | Promise<readonly string[]>;
  /**
   * What its build looks up in the cluster. It is put off until these are found or nothing else can be built. A
   * reference without a name is never found, so it asks to go last.
   */
  needs(declaration: KubeObject, cluster: Cluster): readonly Partial<Reference>[];
  /** Bad input gives `failures` or `gaps` on the units; it never rejects. */
  build(context: DeployContext, declaration: KubeObject, placement: Placement): Promise<Unit[]>;
}

/** One tool. The work list knows deployers only through this. */
export interface Deployer {
  readonly controllers: readonly Controller[];
  entryPoints?(context: DeployContext): Promise<EntryPoint[]>;
  standalones?(context: DeployContext): Promise<Standalone[]>;
  /** Open input as this tool would apply it. */
  adopt(context: DeployContext, input: OpenInput): Unit;
}
