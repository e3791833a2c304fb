import type { Unit } from '../model/world.ts';

/** The namespace that a unit's settings send its objects to, if they name one. */
export function destinationOf(unit: Unit): string | undefined {
  if ('release' in unit) return unit.release.namespace;
  if (unit.deployer === 'argo') return unit.destination.namespace;
  return unit.deployer === 'flux' ? unit.spec.at('targetNamespace').text() : undefined;
}
