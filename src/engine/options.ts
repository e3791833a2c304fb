import type { Level } from '../model/level.ts';
import type { GivenVersions } from '../model/version.ts';

/** Each option is the command-line option of the same name. File names are relative to `cwd`. */
export interface LintOptions {
  /** The process's working directory by default. */
  readonly cwd?: string | undefined;
  /** What to report on; `cwd` by default, unless there is `stdin`. The whole repository is still the context. */
  readonly paths?: readonly string[] | undefined;
  /** Manifests to lint as the file `-`. */
  readonly stdin?: string | Uint8Array | undefined;
  readonly config?: string | undefined;
  /** Only sets the result's `failOn`. */
  readonly failOn?: Level | 'never' | undefined;
  /** By id, or by a glob such as `argo/*`. The later entry wins. */
  readonly rules?: Readonly<Record<string, Level | 'off'>> | undefined;
  readonly deployer?: 'flux' | 'argo' | 'helm' | undefined;
  readonly values?: readonly string[] | undefined;
  readonly set?: readonly string[] | undefined;
  /** Other repositories by URL, each with the directory where it is checked out. */
  readonly sources?: Readonly<Record<string, string>> | undefined;
  /** Directories of CRDs, or what kubeconform's `-schema-location` takes: a directory, a URL or a template. */
  readonly schemas?: readonly string[] | undefined;
  readonly versions?: GivenVersions | undefined;
  readonly base?: string | undefined;
  readonly newOnly?: boolean | undefined;
  readonly fix?: 'safe' | 'unsafe' | undefined;
  /** Work out the fixes, but write nothing. */
  readonly diff?: boolean | undefined;
  /** By default the configuration's, else `.synclint-baseline.json` at the repository's root. `false` reads none. */
  readonly baseline?: string | false | undefined;
  readonly updateBaseline?: boolean | undefined;
  /** Allows downloads. If it is absent, `SYNCLINT_FETCH` decides. */
  readonly fetch?: boolean | undefined;
  /** The only hosts that may be contacted, such as `ghcr.io`, `*.example.com` or `localhost:5000`. */
  readonly fetchHosts?: readonly string[] | undefined;
  /** What renders charts: `builtin` by default, or the `helm` on `PATH`. */
  readonly renderer?: 'builtin' | 'helm' | undefined;
  /** `true` by default. */
  readonly cache?: boolean | undefined;
  /** Find the line of each gap. */
  readonly verbose?: boolean | undefined;
  /** Cancels the run, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** Called as slow work, such as a run of `helm`, starts and ends. */
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
  /** Called with a sentence for each option that turned out to apply to nothing. */
  readonly onWarning?: ((sentence: string) => void) | undefined;
}

/** The options of `lint` that decide what is rendered. */
export type GraphOptions = Pick<
  LintOptions,
  | 'cwd'
  | 'paths'
  | 'stdin'
  | 'config'
  | 'deployer'
  | 'values'
  | 'set'
  | 'sources'
  | 'versions'
  | 'fetch'
  | 'fetchHosts'
  | 'renderer'
  | 'cache'
  | 'signal'
  | 'onProgress'
  | 'onWarning'
>;

export interface RenderOptions extends GraphOptions {
  /** In place of `paths`: a name, `namespace/name`, `Kind/namespace/name` or, if no unit is called so, a path. */
  readonly unit?: string | undefined;
}

export interface DiffOptions extends Omit<GraphOptions, 'stdin'> {
  /** A revision or a range, as for `--base`. */
  readonly base: string;
  /** A revision in place of the work tree. */
  readonly head?: string | undefined;
}
