import type { Field } from '../field.ts';
import type { Version } from '../version.ts';
import type { Setting } from './setting.ts';

/** Helm's `--timeout`, in seconds. */
export const DEFAULT_TIMEOUT = 300;

/** How an install or an upgrade is run. */
export interface HelmAction {
  readonly name: 'install' | 'upgrade';
  readonly waits: Setting<boolean>;
  readonly asksForJobs: Setting<boolean>;
  /** In seconds; `undefined` when it cannot be read. */
  readonly timeout: Setting<number | undefined>;
  readonly force: Setting<boolean>;
  readonly reusesValues: Setting<boolean>;
  readonly runsHooks: boolean;
  readonly serverSide: boolean;
}

/** Where a release's chart comes from. */
export type ChartPlace =
  | { readonly is: 'local'; readonly path: string }
  | { readonly is: 'remote'; readonly pinned: boolean }
  | { readonly is: 'unknown' };

/** What a `helm` command, a helmfile release and a HelmRelease have in common. */
export interface Release {
  readonly name: string;
  readonly namespace: string;
  readonly chart: ChartPlace;
  /** Only those that it can run: `helm install` never upgrades. */
  readonly actions: readonly HelmAction[];
  readonly waiter: 'legacy' | 'watcher' | 'poller';
  /** Of the Helm that deploys it. */
  readonly version: Version;
}

/** One flag of a command, as it is written. */
export interface Flag {
  /** The long name, without dashes. */
  readonly name: string;
  /** All of it, with its value. */
  readonly word: Field;
  /** What follows `=`, or the next word if the flag takes one. */
  readonly value?: Field | undefined;
  /** A `true` or `false` after a flag that takes no word. Helm reads it as one more argument. */
  readonly stray?: Field | undefined;
}

export interface ReleaseName {
  readonly name: string;
  /** Empty for the kube context's own. */
  readonly namespace: string;
  readonly at: Field;
}

/** An entry of `needs` that names no release. */
export interface UnmetNeed extends ReleaseName {
  /** The other releases of the helmfile. */
  readonly others: readonly ReleaseName[];
  /** The helmfile, with its bases and values. */
  readonly files: readonly string[];
}

/** How Terraform's state knows a release. */
export interface TerraformResource {
  /** Such as `module.apps.helm_release.shop["eu"]`. */
  readonly address: string;
  /** The address lacks a key, since a `count` or `for_each` is not known. */
  readonly lacksKeys: boolean;
  /** The `moved` blocks of its root module. A `removed` block that destroys nothing has no `to`. */
  readonly moves: readonly AddressMove[];
}

export interface AddressMove {
  readonly from: string;
  readonly to: string | undefined;
}

/** What is known of the command, helmfile or `helm_release` that runs Helm. */
export interface Invocation {
  readonly tool: 'helm' | 'helmfile' | 'terraform';
  /** The release's entry in a helmfile. */
  readonly entry?: Field | undefined;
  readonly unmetNeeds?: readonly UnmetNeed[];
  /** Empty for helmfile and Terraform, which have keys in their place. */
  readonly flags: readonly Flag[];
  /** The files of the repository that it passes as values. */
  readonly valueFiles: readonly string[];
  /** Every file that it is read from, value files included. */
  readonly files: readonly string[];
  /** Each mapping and assignment that it gives to the chart, weakest first. */
  readonly values: readonly Field[];
  /** A chart that is downloaded or packaged, with the version as it is written. */
  readonly packaged?: { readonly name: string; readonly version: string | undefined; readonly at: Field } | undefined;
  /** Neither the release's name nor its namespace is an unknown value. */
  readonly isResolved: boolean;
  /** The kube context that it names, or else its kubeconfig or API server. It may be an unknown value. */
  readonly kubeContext?: string | undefined;
  readonly resource?: TerraformResource;
  /** Equal for equal names, namespaces, charts and versions. */
  readonly request: string;
  /** A `kubectl wait` on a Job follows it. */
  readonly jobAwaitedLater: boolean;
  /** What Terraform is told to keep secret. The chart gets unknown values in their place. */
  readonly sensitive?: readonly Field[];
}

/** The settings of one `helm` command or helmfile release. */
export interface HelmSettings {
  readonly release: Release;
  /** Absent for open input. */
  readonly invocation?: Invocation | undefined;
}
