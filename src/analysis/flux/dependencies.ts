import { groupBy, memoize } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import type { Reference } from '../../model/object.ts';
import type { Cluster } from '../../model/world.ts';
import { installationOf } from '../../tools/flux/installation.ts';
import { HELM_GROUP, isReconciled, KUSTOMIZE_GROUP, type Reconciled } from '../../tools/flux/kinds.ts';
import { findAll, peersOf } from './lookup.ts';

/** An entry of `dependsOn`. It names an object of the dependent's own kind, by default in its namespace. */
export interface Dependency extends Reference {
  readonly entry: Field;
  readonly dependent: Reconciled;
  /** Absent when it is not in view, or several roots have that name. */
  readonly unit: Reconciled | undefined;
  /** A `readyExpr` takes the place of the test for Ready. */
  readonly custom: boolean;
}

export const dependenciesOf = memoize((dependent: Reconciled): readonly Dependency[] =>
  dependent.spec
    .at('dependsOn')
    .items()
    .flatMap((entry) => {
      const name = entry.at('name').text();
      if (!name) return [];
      const reference = {
        ...(dependent.deployer === 'flux'
          ? { group: KUSTOMIZE_GROUP, kind: 'Kustomization' }
          : { group: HELM_GROUP, kind: 'HelmRelease' }),
        namespace: entry.at('namespace').text() || dependent.declaration?.namespace,
        name,
      };
      const unit = unitNamed(dependent.home, reference);
      return [
        {
          ...reference,
          entry,
          dependent,
          unit,
          custom: Boolean(entry.at('readyExpr').text()) && !addsReadyTest(dependent),
        },
      ];
    }),
);

function addsReadyTest({ deployer, home }: Reconciled): boolean {
  const controller = deployer === 'flux' ? 'kustomize-controller' : deployer;
  return installationOf(home).gate(controller, 'AdditiveCELDependencyCheck')?.value === true;
}

/** The entries, of any unit, that name this one. */
export const dependentsOf = (unit: Reconciled): readonly Dependency[] =>
  peersOf(unit.home).flatMap((cluster) => entriesByTarget(cluster).get(unit) ?? []);

const entriesByTarget = memoize((cluster: Cluster) =>
  groupBy(cluster.units.filter(isReconciled).flatMap(dependenciesOf), ({ unit }) => unit),
);

/** The Kustomization or HelmRelease of that name, if there is exactly one. */
export function unitNamed(cluster: Cluster, reference: Reference): Reconciled | undefined {
  const [found, ...others] = findAll(cluster, reference);
  return others.length ? undefined : found?.cluster.declaredBy(found.object).find(isReconciled);
}
