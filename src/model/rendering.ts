import type { DeployerName } from './deployer-name.ts';

/** What a repository deploys. It is plain data, in which an unresolved variable reads as it is written: `${DOMAIN}`. */
export interface Rendering {
  readonly units: readonly RenderedUnit[];
  /** Why more units may be out of view, as when a generator asks a server. Empty if a unit was asked for by name. */
  readonly gaps: readonly string[];
}

export interface RenderedUnit {
  /** `Kustomization flux-system/apps`. */
  readonly label: string;
  readonly deployer: DeployerName;
  /** Absent for a chart or manifests that nothing in the repository deploys. */
  readonly cluster?: string;
  /** Where it is declared, from the repository's root. */
  readonly file: string;
  /** As the rules see them. The values of Secrets are not masked. */
  readonly objects: readonly Manifest[];
  /** Why it does not build. */
  readonly failures: readonly string[];
  /** Why some of its objects are not in view. */
  readonly gaps: readonly string[];
}

/** A Kubernetes object as it was rendered, whether or not it is valid. */
export type Manifest = Readonly<Record<string, unknown>>;
