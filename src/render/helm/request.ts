import { Field } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';
import { atLeast, type Version } from '../../model/version.ts';
import { fieldKey } from '../../snapshot/keys.ts';
import type { FileFilter } from '../kustomize/loader.ts';

export interface RemoteChart {
  readonly kind: 'remote';
  /** An `http(s)://` or `oci://` URL without the chart's name, or `undefined` if it is not known. */
  readonly repository: string | undefined;
  readonly name: string;
  /** A version or a range. */
  readonly version?: string | undefined;
  /** `sha256:…`, which beats the version. */
  readonly digest?: string | undefined;
  /** `name` is the file of a packaged chart, and `repository` its directory. */
  readonly isArchive?: boolean | undefined;
  /** The source says that its registry has no TLS. */
  readonly plainHttp?: boolean | undefined;
  /** Of an OCIRepository, whose `version` is a tag unless it is said to be a range. */
  readonly selection?: {
    readonly isRange: boolean;
    readonly semverFilter?: string | undefined;
    readonly mediaType?: string | undefined;
  };
  /** Where a version or digest that does not exist is reported. By default, at the line that brings the chart in. */
  readonly versionAt?: Field | undefined;
  /** The same for a name that does not exist. */
  readonly nameAt?: Field | undefined;
  /** The deployer logs in, so the server may show it more than it shows us. */
  readonly hasOwnLogin?: boolean | undefined;
  /** Why the deployer may do without this download, as a clause. A chart that does not exist is then only a gap. */
  readonly doubt?: string | undefined;
}

/** Who fetches the dependencies that a chart does not vendor: `helm dependency build`, or Flux. */
export type DependencyBuilder = 'helm' | 'source-controller';

export interface LocalChart {
  readonly kind: 'local';
  /** A directory or a packaged chart in the repository. */
  readonly path: string;
  readonly filter?: FileFilter | undefined;
  /** If it is known, what it would refuse is a failure. Otherwise the dependencies are taken as they can be had. */
  readonly builder?: DependencyBuilder | undefined;
}

export type ChartSource = LocalChart | RemoteChart;

export type HelmMajor = 3 | 4;

export const majorOf = (helm: Version): HelmMajor => (atLeast(helm, '4') ? 4 : 3);

export type SetFlag = 'set' | 'set-string' | 'set-json' | 'set-literal';

export type ValuesLayer =
  /** A mapping, as from `-f`. */
  | { readonly kind: 'values'; readonly values: Field }
  /** The string `a.b=1,c=2`, as from the flag of that name. For `set-file`, read the file and use `set-literal`. */
  | { readonly kind: SetFlag; readonly assignment: Field };

export interface ChartRequest {
  readonly chart: ChartSource;
  /** The line that names the chart. */
  readonly at: Origin;
  /** If it is absent or unknown, `release-name` stands in. */
  readonly release?: string | undefined;
  /** If it is absent or unknown, `default` stands in. Objects get no namespace but what the templates write. */
  readonly namespace?: string | undefined;
  /** Weakest first, on top of the chart's own. They may hold unknown values. */
  readonly values: readonly ValuesLayer[];
  /** Replaces the chart's `values.yaml`, as Flux's `valuesFiles` do. */
  readonly defaults?: Field | undefined;
  /** A source of values is missing, so a chart that demands one is a gap and not a failure. */
  readonly valuesUnseen?: boolean | undefined;
  /**
   * `release`: Helm installs it and upgrades it, and `lookup` sees the cluster.
   * `template`: it is only ever printed, as by Argo CD or kustomize.
   */
  readonly mode: 'release' | 'template';
  /** No unit deploys the chart, so it is linted on its own. */
  readonly open?: boolean | undefined;
  /** The Helm that the deployer runs or embeds. If it is absent, it is the one that the user gives, or the current one. */
  readonly helm?: HelmMajor | undefined;
  readonly skipCrds?: boolean | undefined;
  readonly skipSchema?: boolean | undefined;
  /** Build metadata for the chart's version, as Flux adds under `reconcileStrategy: Revision`. */
  readonly versionSuffix?: string | undefined;
  readonly kubeVersion?: string | undefined;
  readonly apiVersions?: readonly string[] | undefined;
}

/** Equal for requests that ask for the same render, whichever line does. */
export const keyOfRequest = (request: ChartRequest): string =>
  JSON.stringify({ ...request, at: undefined }, (_, value) => (value instanceof Field ? fieldKey(value) : value));
