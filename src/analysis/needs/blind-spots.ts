/** What the parts of a cluster that are not in view could plausibly make or use. */
import { memoize } from '../../base/collections.ts';
import { containsWords } from '../../base/words.ts';
import type { Field } from '../../model/field.ts';
import type { Reference } from '../../model/object.ts';
import { type Gap, isInFullView } from '../../model/rendered.ts';
import { ifKnown, replaceUnknowns } from '../../model/unknown.ts';
import type { Cluster, Unit } from '../../model/world.ts';
import { namesInValues } from './passed-names.ts';
import type { Use } from './supplies.ts';
import { writersOf } from './writers.ts';

/** A unit that failed to build, or has a gap. */
interface BlindSpot {
  readonly unit: Unit;
  /** Where its objects go, as far as that shows. */
  readonly namespaces: ReadonlySet<string>;
  /** What its objects would be named after. */
  readonly stems: readonly string[];
  /** Only charts are unseen, and a chart names its objects after its release or as its values say. */
  readonly isChart: boolean;
}

/** The entry of a kustomization's `helmCharts` that a gap stands for. */
function inflatedBy({ cluster }: Unit, { at }: Gap): Field | undefined {
  if (at.kind !== 'yaml' || at.path[0] !== 'helmCharts') return undefined;
  return cluster.world.repository.documentsOf(at.file)?.[at.document]?.at(...at.path.slice(0, 2));
}

function blindSpotOf(unit: Unit): BlindSpot {
  const inflated = unit.gaps.filter((gap) => gap.hides).map((gap) => inflatedBy(unit, gap));
  const { releaseNames, unseenChartNames, hidesOnlyCharts } = unit.rendering();
  const names = [
    unit.name.split('/').at(-1),
    ...releaseNames,
    ...unit.charts.flatMap(({ release, missingDependencies }) => [
      release,
      ...missingDependencies.map(({ name, alias }) => alias ?? name),
    ]),
    ...unseenChartNames,
    ...inflated.flatMap((entry) => [entry?.at('name').text(), entry?.at('releaseName').text()]),
  ];
  const namespaces = [
    unit.target().namespace,
    ...inflated.map((entry) => entry?.at('namespace').text()),
    ...unit.objects.map((object) => object.namespace),
  ];
  return {
    unit,
    namespaces: new Set(namespaces.flatMap((namespace) => ifKnown(namespace) ?? [])),
    stems: names.flatMap((name) => (name ? replaceUnknowns(name, '') : [])),
    isChart: hidesOnlyCharts || (inflated.length > 0 && inflated.every(Boolean)),
  };
}

export const blindSpotsIn = memoize((cluster: Cluster): readonly BlindSpot[] =>
  cluster.world
    .units()
    .filter((unit) => unit.cluster === cluster && !isInFullView(unit))
    .map(blindSpotOf),
);

const isNamedAfter = ({ stems }: BlindSpot, name: string | undefined): boolean =>
  name !== undefined && stems.some((stem) => containsWords(name, stem) || containsWords(stem, name));

/** If a unit shows no namespace at all, it may deploy to one that is named after it. */
const mayReach = (spot: BlindSpot, namespace: string): boolean =>
  spot.namespaces.size ? spot.namespaces.has(namespace) : isNamedAfter(spot, namespace);

const mayShare = ({ namespaces }: BlindSpot, namespace: string | undefined): boolean =>
  namespace === undefined || !namespaces.size || namespaces.has(namespace);

/** A gap that can hold an ExternalSecret can hold the Secret that it writes. */
const hides = (gap: Gap, wanted: Reference): boolean =>
  [wanted, ...writersOf(wanted)].some(({ group, kind }) =>
    gap.hides?.({ group, kind, namespace: wanted.namespace, name: wanted.name }),
  );

/** Whether a unit that is not wholly in view could hold the object that a use names. */
export function mayHold(spot: BlindSpot, wanted: Use): boolean {
  const { unit, isChart } = spot;
  const { name, namespace } = wanted;
  // A release cannot make its own values.
  if (unit.declaration === wanted.object) return false;
  if (!unit.failures.length && !unit.gaps.some((gap) => hides(gap, wanted))) return false;
  const isInReach = namespace !== undefined && mayReach(spot, namespace);
  // Unseen manifests may have any name, but count only in this cluster, since another root may be deployed elsewhere.
  if (!isChart && (unit === wanted.unit || (isInReach && unit.cluster === wanted.cluster))) return true;
  // A store or an issuer is often named after the chart that it talks to, but a chart makes one only if told to.
  const mayBeDefault = !(isChart && /(Store|Issuer)$/.test(wanted.kind)) && isNamedAfter(spot, name);
  return mayShare(spot, namespace) && (mayBeDefault || namesInValues(unit).has(name));
}

/** Whether such a unit could use an object: its values name it, or it is not a chart and shares its namespace. */
export function mayUse(spot: BlindSpot, { name, namespace }: Reference): boolean {
  return spot.isChart
    ? mayShare(spot, namespace) && namesInValues(spot.unit).has(name)
    : namespace !== undefined && mayReach(spot, namespace);
}

/**
 * Whether such a unit could use an object that its values do not name. A chart's defaults refer to objects that are
 * named after the chart.
 */
export const mayUseUnnamed = (spot: BlindSpot, { name, namespace }: Reference): boolean =>
  mayShare(spot, namespace) && isNamedAfter(spot, name);
