import { basename } from '../base/path.ts';
import { hasDoubt } from '../model/doubt.ts';
import type { KubeObject } from '../model/object.ts';
import { fileOf } from '../model/origin.ts';
import type { Unit } from '../model/world.ts';
import { GUESSES } from '../tools/guesses.ts';

/** Whether the object, as it is shown, ever reaches the API server. A chart's tests do, under `helm test`. */
export function isSubmitted(unit: Unit, object: KubeObject): boolean {
  return unit.treatment(object).role !== 'skipped' || unit.lifecycle().runsAsTest(object);
}

/** A loose manifest that a test matches against a live object, and so may leave out what it likes. */
export function isAssertion(unit: Unit, object: KubeObject): boolean {
  if (!isOpenManifests(unit) || object.provenance.kustomized || object.provenance.prerendered) return false;
  // An export has a status too, but also the identity that the server gave it.
  const expectsStatus = object.at('status').entries().length > 0 && !object.at('metadata', 'uid').present;
  return expectsStatus || GUESSES.assertionFile.test(basename(fileOf(object.origin)));
}

/** The namespace that an object lands in, if it is known. */
export function namespaceOf(unit: Unit, object: KubeObject): string | undefined {
  if (unit.cluster.scopeOf(object.group, object.kind) === 'cluster') return undefined;
  return object.namespace ?? unit.target().defaultNamespace;
}

export const isOpenChart = (unit: Unit): boolean => hasDoubt(unit, 'open-input') && unit.charts.length > 0;

/** Open input that is no chart: loose files, a stream or a kustomization. */
export const isOpenManifests = (unit: Unit): boolean => hasDoubt(unit, 'open-input') && !isOpenChart(unit);
