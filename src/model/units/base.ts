import type { Field } from '../field.ts';
import type { Level } from '../level.ts';
import type { KubeObject } from '../object.ts';
import type { Origin } from '../origin.ts';
import type { Rendered } from '../rendered.ts';
import type { Cluster, Unit } from '../world.ts';

/** How a deployer handles one object. */
export interface Treatment {
  readonly role: 'tracked' | 'hook' | 'create-only' | 'skipped';
  /** It is deleted and made anew when it cannot be updated. */
  readonly recreated: boolean;
}

/** A setting after defaults. */
export interface Setting<T> {
  readonly value: T;
  /** Where it is written. Absent for a default. */
  readonly at?: Field | undefined;
}

/** The objects that are applied together. */
export interface UnitBase extends Rendered {
  /** For messages: `Kustomization flux-system/apps`. */
  readonly label: string;
  readonly name: string;
  /** Where its objects go. */
  readonly cluster: Cluster;
  readonly parent?: Unit | undefined;
  /** The Kustomization, HelmRelease or Application. Absent for commands and open input. */
  readonly declaration?: KubeObject | undefined;
  readonly declaredAt: Origin;
  /** No unit of the repository reaches these objects, so nothing follows from what they lack. */
  readonly open: boolean;
  /** On open input: an option or the configuration names the deployer. */
  readonly deployerGiven?: boolean;
  /** It is an open chart, rendered with nothing but its own values. */
  readonly onDefaults?: boolean | undefined;
  /** The highest level for its findings when part of its input is assumed. It binds all findings of its children. */
  readonly ceiling?: { readonly level: Level; readonly on: 'objects' | 'everything' } | undefined;
  treatment(object: KubeObject): Treatment;
}

/** Open input whose deployer nothing shows. */
export interface PlainUnit extends UnitBase {
  readonly deployer: 'none';
}
