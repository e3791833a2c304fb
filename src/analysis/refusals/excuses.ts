/** Why an object that is invalid as it is shown may be valid when it is applied. */

import { containersOf, isWorkload, podOf } from '../../kube/pods.ts';
import { type Fault, isOmission } from '../../kube/validation/faults.ts';
import { STAND_IN_RELEASE } from '../../model/chart.ts';
import { startsWith } from '../../model/field-path.ts';
import { mayBeAltered, mayLackLines } from '../../model/rendered.ts';
import { GUESSES } from '../../tools/guesses.ts';
import type { Applied } from '../schema/applied.ts';
import { amendsLiveObject, emptiedPathsOf, isLoose, isPlaceholder } from '../schema/unfinished.ts';
import { awaitsUnseenValue } from '../schema/unseen-values.ts';
import { isAssertion, isOpenChart } from '../submitted.ts';
import { awaitsValue, lacksValues } from './chart-values.ts';

export function isExcused(applied: Applied, fault: Fault): boolean {
  // `argo/wrong-tool` says why a kustomization is applied as if it were an object.
  if (applied.object.group === 'kustomize.config.k8s.io') return true;
  if (isFragment(applied) || (isOmission(fault) && mayHaveOmissionPatched(applied, fault))) return true;
  if (textsOf(fault).some((text) => isPlaceholder(applied, text))) return true;
  // kustomize turns an object's own annotations into strings.
  if (fault.kind === 'notString' && applied.object.provenance.kustomized && isOwn(fault, 'annotations')) return true;
  return fitsWithShorterRelease(applied, fault) || isRefusedOnPurpose(applied);
}

/** It is wrong only for want of a chart's value, or of a variable that the rules on substitution ask for. */
export function followsFromUnseen(applied: Applied, fault: Fault): boolean {
  const { unit, cluster } = applied;
  if (unit && lacksValues(unit) && awaitsValue(cluster.world, fault)) return true;
  if (awaitsUnseenValue(applied, fault.field)) return true;
  const places = [fault.field, fault.other].flatMap((field) => (field ? [field.path] : []));
  return emptiedPathsOf(applied).some((emptied) => places.some((path) => startsWith(emptied, path)));
}

/** Whether a fault is in the labels or annotations of the object itself, not of a template. */
export const isOwn = ({ field: { path } }: Fault, map: 'labels' | 'annotations'): boolean =>
  path[0] === 'metadata' && path[1] === map;

/** A patch that no kustomization names looks like a workload that lacks nearly everything. */
function isFragment(applied: Applied): boolean {
  if (!isLoose(applied) || !podOf(applied.object)) return false;
  return containersOf(applied.object).every((container) => container.at('image').value === undefined);
}

/** Whether an overlay, or an object that is already in the cluster, may have what this one leaves out. */
function mayHaveOmissionPatched(applied: Applied, { field, other, kind }: Fault): boolean {
  const { unit, object } = applied;
  if (unit && (isAssertion(unit, object) || mayLackLines(unit, object))) return true;
  if (object.group === 'batch') return false;
  if (kind === 'noVolume' && mayGetVolumes(applied)) return true;
  if (unit && mayBeAltered(unit)) return true;
  if (isWorkload(object) && !object.at('spec', 'selector').present) return true;
  if (amendsLiveObject(applied) && podOf(object)) return true;
  if (!(isLoose(applied) && !object.provenance.prerendered) && !amendsLiveObject(applied)) return false;
  // A patch replaces most lists whole, so what an item lacks stays lacking. The ports of a Service are merged.
  const lacking = kind === 'noChoice' || !field.present ? field : other;
  return !podOf(object) && (object.is('', 'Service') || !lacking?.path.some((key) => typeof key === 'number'));
}

/** A webhook changes a Pod before it is validated. A template is validated as it is written. */
const mayGetVolumes = ({ object, cluster }: Applied): boolean =>
  object.is('', 'Pod') && cluster.all('admissionregistration.k8s.io', 'MutatingWebhookConfiguration').length > 0;

/** The texts that a fault is about. If one is a placeholder, the fault goes when it is filled in. */
function textsOf({ kind, field, other }: Fault): string[] {
  if (kind === 'keyFormat') return [String(field.key)];
  const compared =
    kind === 'podsNotSelected' ? [...field.leaves(), ...(other?.leaves() ?? [])].map(([, leaf]) => leaf) : [field];
  return [...compared, other].map((each) => each?.string() ?? '');
}

/** A chart that nothing deploys is rendered under a made-up release name, and the real one may be shorter. */
function fitsWithShorterRelease({ unit }: Applied, { field, limit }: Fault): boolean {
  if (limit === undefined || !unit?.charts.some((chart) => chart.standInRelease)) return false;
  return (field.string() ?? '').replaceAll(STAND_IN_RELEASE, 'a').length <= limit;
}

/**
 * Where `fail` would also stop `helm template`, a chart stops an install with an object that is only a message. If
 * nothing deploys the chart, it objects to our stand-in release or to its bare defaults.
 */
const isRefusedOnPurpose = ({ unit, object }: Applied): boolean =>
  unit !== undefined &&
  isOpenChart(unit) &&
  GUESSES.sentenceAsName.test(object.name) &&
  object.entries().every(([key]) => /^(?:apiVersion|kind|metadata)$/.test(key));
