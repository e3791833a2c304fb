/** What every deployer answers about its units, so that no other code needs to know which deployer it is dealing with. */

import type { Field } from '../field.ts';
import type { KubeObject } from '../object.ts';
import type { Labelled } from '../origin.ts';
import type { Substitution } from './flux.ts';

/** `Unit` is a type parameter only because the units are composed from this file. */
export interface Behavior<Unit> {
  treatment(object: KubeObject): Treatment;
  /** These three may depend on other units, so they are asked only once the world is built. */
  rendering(): Rendering;
  target(): DeployTarget<Unit>;
  lifecycle(): Lifecycle<Unit>;
  /** It is a trial install or has unseen values, so its chart is judged as open input too. */
  readonly leavesChartOpen: boolean;
  /** If its build fails or has a gap, Flux Kustomizations may be missing from view, so its cluster is not closed. */
  readonly mayHideKustomizations: boolean;
}

/** How a deployer handles one object. */
export interface Treatment {
  readonly role: 'tracked' | 'hook' | 'create-only' | 'skipped';
  /** It is deleted and made anew when it cannot be updated. */
  readonly recreated: boolean;
}

/** What a unit's objects are made from. */
export interface Rendering {
  /** The object that generates its declaration, such as an ApplicationSet. */
  readonly generatedBy: KubeObject | undefined;
  /** Where the parameters of a generated declaration are written, such as the element of a list generator. */
  readonly generatedFrom: readonly Labelled[];
  readonly paths: readonly SourcePath[];
  /** If it is a Helm release, the names of the release and its chart, after which its objects are probably named. */
  readonly releaseNames: readonly string[];
  /** The chart and release names in those of its sources that are not wholly in view. */
  readonly unseenChartNames: readonly string[];
  /** Its settings show that whatever is out of view comes from a chart. */
  readonly hidesOnlyCharts: boolean;
  /** The parts of its declaration that give values to a chart, or patch the chart's output. */
  readonly inlineValues: readonly Field[];
  /** The YAML files that it reads may hold values for a chart. */
  readonly readsValueFiles: boolean;
  /** Absent if the deployer has no variables. */
  readonly substitution: Substitution | undefined;
}

/** A directory that a declaration asks to have built. */
interface SourcePath {
  /** The path in the declaration. It may be absent or unknown. */
  readonly written: Field;
  /** Where it lies in the repository, if it does. */
  readonly directory: string | undefined;
  /** A plugin builds it, so the unit's `inputs` do not show what is read. */
  readonly byPlugin: boolean;
}

/** Where a unit's objects go. */
export interface DeployTarget<Unit> {
  /** The namespace that its settings name, if they name one. */
  readonly namespace: string | undefined;
  /** Where an object lands if it still has no namespace after rendering. Absent if that is not known. */
  readonly defaultNamespace: string | undefined;
  /** Tells apart the API servers that the units of one cluster deploy to. It is empty for the deployer's own. */
  readonly server: string;
  /** False only if the other unit surely deploys elsewhere. Absent if `cluster` already tells the servers apart. */
  readonly mayShareServerWith: ((other: Unit) => boolean) | undefined;
}

/** How a deployer creates, updates and deletes a unit's objects. `previous` is the same unit at the base revision. */
export interface Lifecycle<Unit> {
  applierOf(object: KubeObject): Applier;
  /** The object is marked as holding only some fields of a live object that another tool made. */
  isPartial(object: KubeObject): boolean;
  /** It is applied when someone runs the unit's tests, as with `helm test`. */
  runsAsTest(object: KubeObject): boolean;
  /** It is a hook that is deleted once it has succeeded. */
  deletesOnSuccess(object: KubeObject): boolean;
  /** A change to an object that is applied reaches the API server as an update of the live one. */
  updatesInPlace(object: KubeObject, previous: Unit): boolean;
  /** What makes the deployer delete and create an object whose update is refused. */
  forceOn(before: KubeObject, after: KubeObject): Force | undefined;
  /** An object of `previous` is deleted when this unit no longer has it. */
  prunes(object: KubeObject, previous: Unit): boolean;
  /** The objects that are deleted when the unit's declaration is. */
  cascadesTo(): readonly KubeObject[];
  /** The setting whose change makes the deployer uninstall `previous` before it installs this unit. */
  reinstallCause(previous: Unit): ChangedSetting | undefined;
  /** Why a change in the work tree may not be deployed yet: the unit is suspended, or follows another revision. */
  readonly heldBy: 'suspension' | 'revision' | undefined;
}

/** Server-side apply refuses an unknown field or a repeated list key. Any other request only draws a warning. */
export interface Applier {
  /** `undefined` if it is not known. */
  readonly isServerSide: boolean | undefined;
  /** It takes out the fields that the kind lacks, so the API server never sees them. */
  readonly dropsUnknownFields?: boolean;
  /** For messages. */
  readonly name: string;
}

export const UNKNOWN_APPLIER: Applier = { isServerSide: undefined, name: 'server-side apply' };

export interface Force {
  /** The setting that asks for it. Absent if only the base revision has that setting. */
  readonly at: Field | undefined;
}

export interface ChangedSetting {
  /** For messages: `release name`. */
  readonly setting: string;
  readonly before: Field;
  readonly after: Field;
}
