import type { Field } from './field.ts';
import type { Call, Origin, Path, Render } from './origin.ts';
import type { PlacedRepeat, Repeat } from './repeat.ts';

/** The name under which a chart is rendered when its release's is not known. */
export const STAND_IN_RELEASE = 'release-name';

/** Helm's limit. */
export const MAX_RELEASE_NAME = 53;

/** What one render of a chart shows besides its objects. */
export interface RenderedChart {
  readonly name: string;
  readonly version: string;
  /** Absent for a remote chart. */
  readonly directory?: string | undefined;
  readonly release: string;
  readonly namespace: string;
  /** The release's name is not known, so `release-name` stands in. */
  readonly standInRelease: boolean;
  /** The render met one of the engine's limits. */
  readonly isStopped?: boolean | undefined;
  /** Enabled dependencies that are not vendored. */
  readonly missingDependencies: readonly MissingDependency[];
  /** The chart and app versions, those of subcharts too, and the tags of the rendered images. */
  readonly versions?: readonly string[];
  /** By the name that each Job has now. */
  readonly jobNames?: ReadonlyMap<string, LaterNames>;
  /** How messages spell each name that holds a stand-in for the clock or chance: `migrate-<time>`. */
  readonly shownNames?: ReadonlyMap<string, string>;
  /** The first `lookup` that runs, when the deployer has no cluster to answer it. */
  readonly unansweredLookup?: Call | undefined;
  /** The first document that it writes which is no Kubernetes object. `helm template` prints it all the same. */
  readonly stray?: Field | undefined;
  readonly values?: ChartValues;
  readonly faults?: readonly ChartFault[];
  /** Only for a chart whose templates are in the repository. All its renders share this. */
  readonly branches?: Branches | undefined;
}

/** Replaces the made-up times and random letters in rendered names with words such as `<time>`, for a message. */
export const showStandIns = (text: string, charts: readonly RenderedChart[] = []): string =>
  charts
    .flatMap(({ shownNames = [] }) => [...shownNames])
    .sort(([a], [b]) => b.length - a.length)
    .reduce((result, [name, shown]) => result.replaceAll(name, () => shown), text);

export interface MissingDependency {
  readonly name: string;
  readonly alias?: string | undefined;
  /** Its entry in `Chart.yaml`. */
  readonly entry: Field;
  /** What the chart and the unit set for it. */
  readonly values: Field;
}

/** Something that `helm lint --strict` refuses, though the chart installs. */
export interface ChartFault {
  readonly is:
    | 'apiVersion'
    | 'needsV2'
    | 'notString'
    | 'looseVersion'
    | 'namelessMaintainer'
    | 'address'
    | 'unknownKey'
    | 'unlistedSubchart'
    | 'noTemplates'
    | 'extension'
    | 'releaseTime'
    | 'notCrd'
    | 'indent'
    | 'endpoints'
    | 'policyInList';
  readonly at: Origin;
  /** The key, file or name that it is about. */
  readonly subject?: string | undefined;
  /** How Helm reads the value, the key that was probably meant, or the version of the subchart. */
  readonly other?: string | undefined;
}

export interface LaterNames {
  readonly atRevision100?: string | undefined;
  /** With the longest release name that Helm allows. Only an open chart is asked. */
  readonly withLongRelease?: string | undefined;
}

/** How the values of a release compare with what its chart can read, whichever branches it takes. */
export interface ChartValues {
  readonly unused: readonly UnusedValue[];
  readonly undefined: readonly UndefinedValue[];
  /** Whether this release is also given a value that another leaves unused, and may read it. */
  mayRead(value: UnusedValue): boolean;
  /** Whether this release has the same template as another, and may give it the value that it lacks there. */
  mayDefine(value: UndefinedValue): boolean;
  /** Whether the chart can read a value, as far as it is in view and could be analysed. */
  reads(keys: Path): boolean;
}

/** A key that the chart can never read. */
export interface UnusedValue {
  /** As `--set` spells it. */
  readonly path: string;
  readonly keys: Path;
  readonly field: Field;
  /** It is in the chart's own `values.yaml`, and not for a subchart. */
  readonly isDefault: boolean;
  /** For a default, where a template reads the keys beside it. */
  readonly readBeside: Origin | undefined;
  /** The default that the chart has for it all the same. */
  readonly declared: Field | undefined;
  /** The paths nearby at which it would change something. It is `undefined` if no path is near at all. */
  readonly meant: readonly MeantPath[] | undefined;
}

/** The keys of a value, with `null` for each item of a list or map. */
export type KeyPattern = readonly (string | null)[];

/** A value that a template reads, and that neither its release nor the documents of its chart define. */
export interface UndefinedValue {
  readonly path: string;
  readonly pattern: KeyPattern;
  /** In the template. */
  readonly at: Origin;
  /** How the render printed it, if it did: as a field that is null, or as a hole in some text. */
  readonly printedAs: 'null' | 'text' | undefined;
  /** The default beside it that was probably meant. */
  readonly alike: { readonly key: string; readonly field: Field } | undefined;
}

export interface MeantPath {
  readonly path: string;
  /** Where the chart spells it out. */
  readonly at: Origin;
}

/** The branches of a chart's templates that its defaults skip. */
export interface Branches {
  /** Takes each of them, the first time that it is called. */
  faults(): Promise<readonly BranchFault[]>;
  /** The template at which that search met its limit, if it has run and did. */
  readonly stoppedAt: Origin | undefined;
}

export interface BranchFault {
  /** Helm fails for the first three: the wrong dot, any other error, and output that it cannot read. */
  readonly is: 'dot' | 'fails' | 'yaml' | 'repeated' | 'misplaced' | 'type';
  /** A clause. */
  readonly cause: string;
  readonly at: Origin;
  /** The value that takes the branch, as `--set` spells it. It is empty if an API version alone does. */
  readonly value: string;
  /** The flags of `helm template` that show it, quoted for a shell. */
  readonly flags: string;
  /** Where it shows if Helm does not fail, and what `typeof` gives there. */
  readonly field?: { readonly kind: string; readonly path: Path; readonly type: string } | undefined;
}

export interface ChartRender extends Render {
  /** The same render, but a field that a helper writes is traced to the `include` in the object's own file. */
  readonly callers: Render;
  /** The keys that a document holds more than once. */
  repeats?(document: number): readonly Repeat[];
  /** The input whose change gives a field of this render another value in `next`. It renders several times. */
  changedInput(next: Render, document: number, path: Path): Promise<ChangedInput | undefined>;
}

/** Where a value is written at two revisions, or the start of a file that differs. */
export interface ChangedInput {
  readonly before: Origin;
  readonly after: Origin;
}

export const isChartRender = (render: Render): render is ChartRender => 'callers' in render;

/** The keys that a chart wrote more than once in an object. */
export function repeatsInRender({ origin }: Field): PlacedRepeat[] {
  if (origin.kind !== 'template' || origin.path.length || !isChartRender(origin.render)) return [];
  return (origin.render.repeats?.(origin.document) ?? []).map((repeat) => ({
    ...repeat,
    at: { kind: 'key', host: { ...origin, path: repeat.path } },
  }));
}

/** Where the object's own template writes a field, or calls the helper that does. */
export function callerOf({ origin }: Field): Origin {
  if (origin.kind !== 'template' || !isChartRender(origin.render)) return origin;
  return { ...origin, render: origin.render.callers };
}

export interface ChartCall extends Call {
  /** It is in a packaged chart, which nobody can edit. */
  readonly packed: boolean;
}

/** Where to report a call that reaches `field`. A packaged library is not at fault; whoever writes the field is. */
export const placeOfCall = (call: Call | ChartCall, field: Field): Origin =>
  'packed' in call && call.packed ? field.origin : call.origin;
