/** Why an object that breaks its schema as it is shown may still be accepted, or is another rule's to report. */
import { fluxKinds } from '../../kube/kinds.ts';
import type { SchemaFault } from '../../kube/schema/faults.ts';
import { dotted } from '../../model/field-path.ts';
import { originId } from '../../model/origin.ts';
import { NOTIFICATION_GROUP, OPERATOR_GROUP } from '../flux/kinds.ts';
import { isAssertion, isOpenChart } from '../submitted.ts';
import type { Applied } from './applied.ts';
import type { Definition } from './definitions.ts';

export function isExcused(applied: Applied, definition: Definition, fault: SchemaFault): boolean {
  const { object } = applied;
  const [first, second] = fault.path;
  // kustomize turns an object's own annotations into strings.
  if (object.provenance.kustomized && first === 'metadata' && second === 'annotations') return true;
  if (fault.is === 'missing' && mayBeCompleted(applied, definition)) return true;
  if (fault.is === 'enum' && object.group === NOTIFICATION_GROUP && isOperatorKind(fault.value)) return true;
  return awaitsVariable(applied, fault) || failsItsUnit(applied, fault);
}

/** The Flux Operator adds its kinds to the CRDs that it installs. */
const isOperatorKind = (value: unknown): boolean =>
  fluxKinds.some(({ group, kind }) => group === OPERATOR_GROUP && kind === value);

const isLoose = ({ unit, isRoot }: Applied): boolean => isRoot || (unit?.open === true && !isOpenChart(unit));

/** Something out of view may add what it lacks. */
function mayBeCompleted(applied: Applied, { isBuiltIn }: Definition): boolean {
  const { object, unit, cluster } = applied;
  if (unit && (isAssertion(unit, object) || unit.gaps.some(({ alters }) => alters))) return true;
  // It may be a patch or a base, or get its defaults from a parent's patches.
  if (isLoose(applied) && !object.provenance.prerendered) return true;
  if (isBuiltIn) return false;
  // A webhook runs before the schema is checked.
  return cluster
    .all('admissionregistration.k8s.io', 'MutatingWebhookConfiguration')
    .some((configuration) =>
      [...configuration.at('webhooks').leaves()].some(
        ([path, { value }]) => path.at(-2) === 'apiGroups' && value === object.group,
      ),
    );
}

const PLACEHOLDER = /\$[{(A-Z]|\{\{|<[\w:/#-]+>|__\w+__/;

/** A pipeline fills placeholders in. Under Flux, the rules on substitution say why a variable was left or emptied. */
function awaitsVariable(applied: Applied, { is, path, value }: SchemaFault): boolean {
  const { unit, object } = applied;
  const text = is === 'unknown' ? String(path.at(-1)) : typeof value === 'string' ? value : '';
  if (is === 'unknown' && text.startsWith('$') && isLoose(applied)) return true;
  if (isLoose(applied) && PLACEHOLDER.test(text)) return true;
  if (unit?.deployer !== 'flux') return false;
  const { uses, variables } = unit.substitution;
  const isUndefinedHere = (use: (typeof uses)[number]) =>
    use.object === object && !use.hasDefault && !variables.has(use.name) && dotted(use.path) === dotted(path);
  return text.includes('${') || uses.some(isUndefinedHere);
}

/** A declaration that cannot be read is reported as a build that fails. */
function failsItsUnit({ object, cluster }: Applied, { is, path }: SchemaFault): boolean {
  const failures = cluster.declaredBy(object).flatMap((unit) => unit.failures);
  if (!failures.length) return false;
  const places = [path, ...(is === 'missing' ? [path.slice(0, -1)] : [])].map((each) =>
    originId(object.at(...each).origin),
  );
  return failures.some(({ at }) => places.includes(originId(at)));
}
