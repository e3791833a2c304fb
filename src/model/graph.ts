import type { DeployerName } from './deployer-name.ts';

/** Who deploys what, and in which order. It is plain data, which `synclint graph` prints as JSON. */
export interface Graph {
  readonly clusters: readonly GraphCluster[];
  readonly edges: readonly GraphEdge[];
  /** The labels of the charts and manifests that no unit reaches. */
  readonly openInput: readonly string[];
}

export interface GraphCluster {
  readonly name: string;
  /** Each after its parent, and siblings in the order in which a fresh cluster gets them. */
  readonly nodes: readonly GraphNode[];
}

/** A unit, or an ApplicationSet. */
export interface GraphNode {
  /** Unique in the graph. */
  readonly id: string;
  readonly label: string;
  readonly deployer: DeployerName;
  /** Where it is declared. */
  readonly file: string;
  /** The node that applies or generates it. */
  readonly parent?: string | undefined;
  /** The paths and charts that it deploys. */
  readonly sources: readonly string[];
  /** How many of its objects are in view. */
  readonly objects: number;
  readonly failures: readonly string[];
  /** Why some of its objects are not in view. */
  readonly gaps: readonly string[];
  /** It waits for all its objects to be healthy. Absent where that is not a choice. */
  readonly waits?: boolean | undefined;
  readonly healthChecks: readonly string[];
  /** As `namespace/name`, whether or not they are in view. */
  readonly dependsOn: readonly string[];
  /** Its phases, waves and hooks, earliest first. Empty when everything is applied at once. */
  readonly steps: readonly GraphStep[];
}

export interface GraphStep {
  readonly name: string;
  readonly objects: readonly string[];
}

/** With `dependsOn`, `from` is not applied until `to` is Ready. With `awaits`, it is not Ready until then. */
export interface GraphEdge {
  readonly from: string;
  readonly to: string;
  readonly kind: 'dependsOn' | 'awaits';
}
