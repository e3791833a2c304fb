import { memoize } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import { type KubeObject, type Reference, referenceId, splitApiVersion } from '../../model/object.ts';
import type { FluxUnit, Unit } from '../../model/world.ts';

/** An entry of `healthChecks`, as the controller looks it up: without its version, and with no default namespace. */
export interface HealthCheck extends Reference {
  readonly entry: Field;
}

/** Every entry that names a kind and an object, whether or not `wait` overrides the list. */
export const healthChecksIn = (spec: Field): HealthCheck[] =>
  spec
    .at('healthChecks')
    .items()
    .map((entry) => ({
      entry,
      group: splitApiVersion(entry.at('apiVersion').text() || 'apps/v1').group,
      kind: entry.at('kind').text() ?? '',
      namespace: entry.at('namespace').text() || undefined,
      name: entry.at('name').text() ?? '',
    }))
    .filter(({ kind, name }) => kind && name);

export const healthChecksOf = memoize((unit: FluxUnit): readonly HealthCheck[] => healthChecksIn(unit.spec));

/** The entries that the controller reads. */
export const activeChecksOf = (unit: FluxUnit): readonly HealthCheck[] => (unit.wait.value ? [] : healthChecksOf(unit));

/** Whether a Kustomization checks health at all. If not, it is Ready as soon as it is applied. */
export const assessesHealth = (unit: FluxUnit): boolean =>
  unit.wait.value || unit.spec.at('healthChecks').items().length > 0;

/** A unit's objects without those that it is told to leave alone. */
export const appliedBy = memoize((unit: Unit): readonly KubeObject[] =>
  unit.objects.filter((object) => unit.treatment(object).role !== 'skipped'),
);

/** The objects in view that must be healthy before a Kustomization is Ready. It never awaits itself. */
export const awaitedBy = memoize((unit: FluxUnit): readonly KubeObject[] => {
  const objects = unit.wait.value
    ? appliedBy(unit)
    : healthChecksOf(unit).flatMap((check) => targetOf(unit, check) ?? []);
  const self = unit.declaration;
  return objects.filter((object) => object.kind !== self?.kind || referenceId(object) !== referenceId(self));
});

/** The object that a health check finds. The unit's own copy comes first. */
function targetOf(unit: FluxUnit, check: HealthCheck): KubeObject | undefined {
  const lookup = unit.cluster.find(check);
  if (lookup.is !== 'found') return undefined;
  const { kind, group, name, namespace } = lookup.object;
  const own = unit.objects.find(
    (object) => object.name === name && object.namespace === namespace && object.is(group, kind),
  );
  return own ?? lookup.object;
}
