import type { JobSpec } from 'kubernetes-types/batch/v1.js';
import { memoize } from '../base/collections.ts';
import { holdsVersion } from '../base/version-words.ts';
import { containersOf, isJob, splitImage } from '../kube/pods.ts';
import type { Field } from '../model/field.ts';
import type { KubeObject } from '../model/object.ts';
import type { Treatment } from '../model/units/behavior.ts';
import type { Unit } from '../model/world.ts';

/** What decides a Job's name, and so whether the next deployment meets the old Job. */
type Naming =
  /** From the clock or chance. */
  | 'unstable'
  /** Only `generateName`. */
  | 'generated'
  /** It holds an unresolved variable. */
  | 'unknown'
  /** It derives from a chart or app version, or holds one of its own image tags. */
  | 'versioned'
  /** It derives from `.Release.Revision`. */
  | 'revision'
  /** It holds a version, a date, a run's number or a hash, which someone probably changes with the content. */
  | 'numbered'
  | 'fixed';

export interface Job extends Treatment {
  readonly object: KubeObject;
  readonly name: Field;
  readonly naming: Naming;
  readonly ttl: { readonly seconds: number; readonly field: Field } | undefined;
  readonly suspended: boolean;
  /** A field of its `spec`. */
  spec(key: keyof JobSpec): Field;
}

/** The Jobs that a unit applies, with the facts that the Job rules of every deployer test. */
export const jobsOf = memoize((unit: Unit): readonly Job[] =>
  unit.objects
    .filter(isJob)
    .map((object) => describe(object, unit))
    .filter((job) => job.role !== 'skipped'),
);

function describe(object: KubeObject, unit: Unit): Job {
  const spec = (key: keyof JobSpec) => object.at('spec', key);
  const field = spec('ttlSecondsAfterFinished');
  const seconds = field.number();
  return {
    ...unit.treatment(object),
    object,
    name: object.at('metadata', 'name'),
    naming: namingOf(object, unit),
    ttl: seconds === undefined || seconds < 0 ? undefined : { seconds, field },
    suspended: spec('suspend').value === true,
    spec,
  };
}

function namingOf(object: KubeObject, unit: Unit): Naming {
  const name = object.at('metadata', 'name');
  const { derivation } = name;
  if (!object.name) return 'generated';
  if (derivation?.unstable && !derivation.unstable.guarded) return 'unstable';
  if (name.unknown) return 'unknown';
  if (derivation?.version || versionsOf(object, unit).some((version) => holdsVersion(object.name, version)))
    return 'versioned';
  if (derivation?.revision) return 'revision';
  return EDITIONS.some((edition) => edition.test(object.name)) ? 'numbered' : 'fixed';
}

/** Image tags and chart versions. One without a digit, such as `latest`, versions nothing. */
function versionsOf(object: KubeObject, unit: Unit): string[] {
  const tags = containersOf(object).map((container) => splitImage(container.at('image').string() ?? '').tag ?? '');
  return [...tags, ...unit.charts.map((chart) => chart.version)].filter((version) => /\d/.test(version));
}

/** The ways in which people tell one edition of a Job from the next. A bare `-1` may be one of several Jobs. */
const EDITIONS = [
  // `-v13`, `-v2b` or `-1.4.2`
  /[-.](v\d+[a-z]?([-.]\d+)*|\d+([-.]\d+){2,}|\d+\.\d+)$/,
  // In the middle of a name, a bare `-v2-` may be part of a product's name.
  /[-.]v?\d+([-.]\d+){2}[-.]/,
  // Six or more hex digits that are not all letters
  /[-.](?=[a-f]*\d)[0-9a-f]{6,}$/,
  // A year and month, with or without a day and time
  /[-.]20\d\d[-.]?(0[1-9]|1[0-2])[-.t\d]{0,14}z?$/,
  // `-run-2`, `-rev3` or `-007`
  /-((run|rev|revision|attempt|retry|try)-?\d+|0\d\d+)$/,
];
