/** The faults of every applied object, less those that what is out of view may explain. */
import { containersOf, isWorkload, podOf } from '../../kube/pods.ts';
import type { Fault, FaultKind } from '../../kube/validation/faults.ts';
import { faultsOf } from '../../kube/validation/objects.ts';
import { STAND_IN_RELEASE } from '../../model/chart.ts';
import { memoize } from '../../model/collections.ts';
import type { KubeObject } from '../../model/object.ts';
import { versionOf } from '../../model/version.ts';
import type { Unit, World } from '../../model/world.ts';
import { optionInForce } from '../argo/sync-options.ts';
import { isAssertion, isOpenChart, isSubmitted } from '../submitted.ts';

export interface Refusal {
  readonly unit: Unit;
  readonly object: KubeObject;
  readonly fault: Fault;
}

export const refusalsIn = memoize((world: World): Refusal[] => {
  const { number } = versionOf('kube', world.givenVersions);
  return world.units().flatMap((unit) =>
    unit.objects.flatMap((object) =>
      faultsOf(object, number)
        .map((fault) => ({ unit, object, fault }))
        .filter((refusal) => isSubmitted(unit, object) && isCertain(refusal)),
    ),
  );
});

/** It falls to `k8s/job-invalid`. */
export const isOfJob = ({ object, fault }: Refusal): boolean =>
  object.is('batch', 'Job', 'CronJob') && fault.kind !== 'pasted';

/** Whether a fault is in the labels or annotations of the object itself, not of a template. */
export const isOwn = ({ field: { path } }: Fault, map: 'labels' | 'annotations'): boolean =>
  path[0] === 'metadata' && path[1] === map;

function isCertain(refusal: Refusal): boolean {
  const { unit, object, fault } = refusal;
  if (isFragment(unit, object) || (isOmission(fault) && mayBeCompleted(refusal))) return false;
  if (textsOf(fault).some((text) => isPlaceholder(unit, text))) return false;
  if (fault.kind === 'notString' && object.provenance.kustomized && isOwn(fault, 'annotations')) return false;
  const text = fault.field.string() ?? '';
  const standIns = unit.charts.some((chart) => chart.standInRelease) ? text.split(STAND_IN_RELEASE).length - 1 : 0;
  return fault.limit === undefined || text.length - standIns * (STAND_IN_RELEASE.length - 1) > fault.limit;
}

/** A manifest that nothing in view deploys. */
export const isLoose = (unit: Unit): boolean => unit.open && !isOpenChart(unit);

/** A patch that no kustomization names looks like a workload that lacks nearly everything. */
function isFragment(unit: Unit, object: KubeObject): boolean {
  if (!isLoose(unit) || !podOf(object)) return false;
  return containersOf(object).every((container) => container.at('image').value === undefined);
}

/** Faults that a present field has for want of another. */
const OMISSIONS: readonly FaultKind[] = [
  'noChoice',
  'noVolume',
  'needsIndexed',
  'needsCompletions',
  'selectorMismatch',
  'podsNotSelected',
];

const isOmission = ({ kind, field, other }: Fault): boolean =>
  !field.present || other?.present === false || OMISSIONS.includes(kind);

/** Whether an overlay, or an object that is already in the cluster, may have what this one leaves out. */
function mayBeCompleted({ unit, object, fault: { field, other, kind } }: Refusal): boolean {
  if (isAssertion(unit, object)) return true;
  if (object.group === 'batch') return false;
  if (isWorkload(object) && !object.at('spec', 'selector').present) return true;
  if (!(isLoose(unit) && !object.provenance.prerendered) && !amendsLiveObject(unit, object)) return false;
  // A patch replaces a list whole, so what an item lacks stays lacking.
  const lacking = kind === 'noChoice' || !field.present ? field : other;
  return !podOf(object) && !lacking?.path.some((key) => typeof key === 'number');
}

/** The ways that Argo CD and Flux document to apply only some fields of an object that another tool made. */
function amendsLiveObject(unit: Unit, object: KubeObject): boolean {
  if (unit.deployer === 'argo') return optionInForce(unit, object, 'Validate=false') !== undefined;
  return object.annotation('kustomize.toolkit.fluxcd.io/ssa').string()?.toLowerCase() === 'merge';
}

/** What a fault follows from. */
function textsOf({ kind, field, other }: Fault): string[] {
  if (kind === 'keyFormat') return [String(field.key)];
  const compared =
    kind === 'podsNotSelected' ? [...field.leaves(), ...(other?.leaves() ?? [])].map(([, leaf]) => leaf) : [field];
  return [...compared, other].map((each) => each?.string() ?? '');
}

function isPlaceholder(unit: Unit, text: string): boolean {
  // A pipeline fills these in. Under Flux, the rules on substitution and SOPS say why one was left.
  if (isLoose(unit) && /\$[{(A-Z]|\{\{|<\w[\w-]*>|__\w+__/.test(text)) return true;
  return text.startsWith('ENC[') || (text.includes('${') && unit.deployer === 'flux');
}
