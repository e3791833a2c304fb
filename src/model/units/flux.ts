import type { Field } from '../field.ts';
import type { KubeObject, Reference } from '../object.ts';
import type { Path } from '../origin.ts';
import type { ShownVersion } from '../version.ts';
import type { Release } from './helm.ts';
import type { Setting } from './setting.ts';

/** What a `sourceRef` names. */
export interface FluxSource {
  /** With the referrer's namespace as its default. */
  readonly reference: Reference;
  /** From the cluster, else from anywhere in the repository. */
  readonly object: KubeObject | undefined;
  /** It is the entry point's source; with no entry point, GitRepository `flux-system/flux-system`. */
  readonly bootstrap: boolean;
}

/** What the settings of a Kustomization and a HelmRelease have in common. */
interface SharedSettings {
  /** The final `spec`, after overlays and the parent's patches and substitution. */
  readonly spec: Field;
  /** For a HelmRelease, where its chart comes from. */
  readonly source: FluxSource | undefined;
}

export interface Variable {
  /** It may be an unknown value. */
  readonly value: string;
  /** Its entry in `substitute`, or in a ConfigMap or Secret. */
  readonly at: Field;
}

/** Some text in an object that substitution looks at. */
export interface Occurrence {
  readonly object: KubeObject;
  readonly path: Path;
  /** The whole scalar or key, as it was before substitution. */
  readonly field: Field;
  /** The expression, such as `${TAG:=latest}`. */
  readonly text: string;
  readonly offset: number;
}

export interface VariableUse extends Occurrence {
  readonly name: string;
  readonly hasDefault: boolean;
}

/** An expression that fails the build, whatever the text around it. */
export interface Unparsed extends Occurrence {
  /** It does parse, but asks for a substring of negative length, on which Flux crashes. */
  readonly crashes?: boolean;
}

/** A value that substitution turns into something that cannot be applied. */
export interface Mistyped extends VariableUse {
  readonly becomes: 'number' | 'boolean' | 'list' | 'mapping' | 'invalid';
}

/** A Kustomization's `postBuild`. Objects with `substitute: disabled` appear in none of the lists. */
export interface Substitution {
  readonly runs: boolean;
  readonly variables: ReadonlyMap<string, Variable>;
  /** The `substituteFrom` entries whose keys are not all in view. */
  readonly unseen: readonly Field[];
  /** An admission webhook or policy that may add variables, so that substitution may run without `runs`. */
  readonly injector?: KubeObject | undefined;
  /** Every variable that the objects hold, whether or not substitution runs. */
  readonly uses: readonly VariableUse[];
  /** Every `${` that does not parse. */
  readonly unparsed: readonly Unparsed[];
  readonly mistyped: readonly Mistyped[];
}

/** An object that is applied as SOPS left it. */
export interface Encrypted {
  readonly object: KubeObject;
  /** Its `sops` key, or the entry that a generator read from an encrypted file. */
  readonly at: Field;
  readonly generatorInput: boolean;
}

/** The settings of one Kustomization, after defaults. */
export interface KustomizationSettings extends SharedSettings {
  /** It is where Flux starts in its cluster. */
  readonly entryPoint: boolean;
  /** Where its `path` lies in the repository, if it does. */
  readonly directory: string | undefined;
  readonly wait: Setting<boolean>;
  readonly force: Setting<boolean>;
  readonly prune: Setting<boolean>;
  /** In seconds; `undefined` when it cannot be read. */
  readonly interval: Setting<number | undefined>;
  readonly retryInterval: Setting<number | undefined>;
  readonly timeout: Setting<number | undefined>;
  readonly substitution: Substitution;
  /** Empty when it has `decryption`. */
  readonly encrypted: readonly Encrypted[];
  /** From the `# Flux Version:` header of a `gotk-components.yaml` that it reads. */
  readonly installs: ShownVersion | undefined;
  /** For an entry point, from the same header in its `flux-system` directory, which it may not read. */
  readonly bootstrapped?: ShownVersion | undefined;
  /** The JSON pointers of `spec.ignore` that apply to an object. Flux lets others change those fields. */
  ignoredPaths(object: KubeObject): readonly Field[];
}

/** The settings of one HelmRelease, after defaults. */
export interface HelmReleaseSettings extends SharedSettings {
  readonly release: Release;
  /** The chart's name, also when it is remote. For an OCIRepository, the last segment of its URL. */
  readonly chartName: string | undefined;
  /** `chart.spec`, or the `spec` of the HelmChart that `chartRef` names. */
  readonly chartSpec: Field;
  /** The `valuesFiles` of a chart in the repository, each with its path there. */
  readonly valuesFiles: readonly { readonly path: string; readonly at: Field }[];
  /** Its own values, merged from `valuesFrom` and `values`. */
  readonly values: Field;
  readonly driftDetection: Setting<'disabled' | 'warn' | 'enabled'>;
  /** Whether drift detection passes over the whole of an object. */
  ignoresDrift(object: KubeObject): boolean;
}
