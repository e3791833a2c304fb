import type { Origin } from '../../model/origin.ts';
import type { Occurrence, Variable } from '../../model/units/flux.ts';
import type { FluxUnit } from '../../model/world.ts';

export const placeOf = ({ field, text, offset }: Occurrence): Origin => field.withinAt(text, offset);

/** The nearest Kustomization above a unit that defines a variable. Its children do not inherit it. */
export function definitionAbove(unit: FluxUnit, name: string): { unit: FluxUnit; variable: Variable } | undefined {
  for (let ancestor = unit.parent; ancestor; ancestor = ancestor.parent) {
    if (ancestor.deployer !== 'flux') continue;
    const variable = ancestor.substitution.variables.get(name);
    if (variable) return { unit: ancestor, variable };
  }
  return undefined;
}

/** Whether, in a unit where substitution does not run, `${name}` was written for Flux and not for a shell. */
export const isMeantForFlux = (unit: FluxUnit, name: string): boolean =>
  unit.spec.at('postBuild').present || definitionAbove(unit, name) !== undefined;

/** A webhook may add variables, and so may whatever fills in a root's own name or namespace. */
export const mayGetMoreVariables = ({ parent, entryPoint, declaration, substitution }: FluxUnit): boolean =>
  substitution.injector !== undefined || (!parent && !entryPoint && (declaration?.title.includes('${') ?? false));
