/** What the graph shows of a unit that depends on its deployer. */

import { memoize } from '../../base/collections.ts';
import type { GraphEdge, GraphNode } from '../../model/graph.ts';
import { type KubeObject, qualifiedName } from '../../model/object.ts';
import type { FluxUnit, Unit } from '../../model/world.ts';
import type { Reconciled } from '../../tools/flux/kinds.ts';
import type { ReleaseUnit } from '../../tools/helm/release.ts';
import { type SyncStep, stepsOf } from '../argo/steps.ts';
import { activeChecksOf } from '../flux/awaited.ts';
import { dependenciesOf } from '../flux/dependencies.ts';
import { eventsBefore, eventsOf, waitsOf } from '../flux/order.ts';
import { releaseSteps, syncSteps } from './steps.ts';

interface Details extends Pick<GraphNode, 'sources' | 'waits' | 'healthChecks' | 'dependsOn' | 'steps'> {
  /** The units that it waits for. */
  readonly edges: readonly { readonly kind: GraphEdge['kind']; readonly to: Unit }[];
  /** How many events of other units come before it is applied. It is greater than that of any unit that it waits for. */
  readonly rank: number;
  /** When it applies the declaration of a child. Absent if it applies them all at once. */
  readonly stepOf?: (declaration: KubeObject) => SyncStep | undefined;
}

const UNORDERED = { healthChecks: [], dependsOn: [], steps: [], edges: [], rank: 0 };

export const detailsOf = memoize((unit: Unit): Details => {
  switch (unit.deployer) {
    case 'flux':
      return {
        ...UNORDERED,
        ...fluxOrderOf(unit),
        sources: [unit.directory ?? pathElsewhere(unit)],
        waits: unit.wait.value,
        healthChecks: activeChecksOf(unit).map((check) => `${check.kind} ${qualifiedName(check)}`),
      };
    case 'helm-controller':
      return { ...releaseDetails(unit, unit.charts[0]?.directory ?? unit.chartName), ...fluxOrderOf(unit) };
    case 'helm':
      return releaseDetails(unit, unit.release.chart.is === 'local' ? unit.release.chart.path : unit.charts[0]?.name);
    case 'argo':
      return {
        ...UNORDERED,
        sources: unit.sources.flatMap(
          ({ directory, field }) => directory ?? field.at('path').text() ?? chartNamed(field.at('chart').text()),
        ),
        steps: syncSteps(unit),
        stepOf: (declaration) => stepsOf(declaration)[0],
      };
    case 'none':
      return { ...UNORDERED, sources: [] };
  }
});

const chartNamed = (name: string | undefined): string[] => (name ? [`chart ${name}`] : []);

function pathElsewhere({ spec, source }: FluxUnit): string {
  const path = spec.at('path').text() || './';
  return source ? `${path} of ${source.reference.kind} ${source.reference.name}` : path;
}

const releaseDetails = (unit: ReleaseUnit, chart: string | undefined): Details => ({
  ...UNORDERED,
  sources: chartNamed(chart),
  waits: unit.release.actions.every(({ waits }) => waits.value),
  steps: releaseSteps(unit),
});

function fluxOrderOf(unit: Reconciled): Pick<Details, 'dependsOn' | 'edges' | 'rank'> {
  const dependencies = dependenciesOf(unit);
  const { applied, ready } = eventsOf(unit);
  const awaited = waitsOf(ready).filter(({ because }) => because !== 'self');
  return {
    dependsOn: dependencies.map(qualifiedName),
    edges: [
      ...dependencies.flatMap(({ unit: to }) => (to ? ({ kind: 'dependsOn', to } as const) : [])),
      ...awaited.map(({ after }) => ({ kind: 'awaits', to: after.unit }) as const),
    ],
    rank: eventsBefore(applied).size,
  };
}
