/** Why an object that breaks its schema as it is shown may still be accepted, or is another rule's to report. */

import { fluxKinds } from '../../kube/kinds.ts';
import type { SchemaFault } from '../../kube/schema/faults.ts';
import { dotted } from '../../model/field-path.ts';
import { originId } from '../../model/origin.ts';
import { mayBeAltered, mayLackLines } from '../../model/rendered.ts';
import { NOTIFICATION_GROUP, OPERATOR_GROUP } from '../../tools/flux/kinds.ts';
import { isAssertion } from '../submitted.ts';
import type { Applied } from './applied.ts';
import type { Definition } from './definitions.ts';
import { amendsLiveObject, emptiedPathsOf, isLoose, isPlaceholder } from './unfinished.ts';
import { awaitsUnseenValue } from './unseen-values.ts';

export function isExcused(applied: Applied, definition: Definition, fault: SchemaFault): boolean {
  const { object } = applied;
  const [first, second] = fault.path;
  // kustomize turns an object's own annotations into strings.
  if (object.provenance.kustomized && first === 'metadata' && second === 'annotations') return true;
  if (fault.is === 'missing' && mayGetRequiredField(applied, definition)) return true;
  if (fault.is === 'enum' && object.group === NOTIFICATION_GROUP && isOperatorKind(fault.value)) return true;
  if (fault.is !== 'unknown' && awaitsUnseenValue(applied, object.at(...fault.path))) return true;
  return awaitsVariable(applied, fault) || failsItsUnit(applied, fault);
}

/** The Flux Operator adds its kinds to the CRDs that it installs. */
const isOperatorKind = (value: unknown): boolean =>
  fluxKinds.some(({ group, kind }) => group === OPERATOR_GROUP && kind === value);

/** Whether something out of view may add a required field that the object lacks. */
function mayGetRequiredField(applied: Applied, { isBuiltIn }: Definition): boolean {
  const { object, unit, cluster } = applied;
  if (unit && (isAssertion(unit, object) || mayBeAltered(unit) || mayLackLines(unit, object))) return true;
  if (amendsLiveObject(applied)) return true;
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

function awaitsVariable(applied: Applied, { is, path, value }: SchemaFault): boolean {
  const text = is === 'unknown' ? String(path.at(-1)) : typeof value === 'string' ? value : '';
  // A key such as `$patch` shows that a loose file is a patch.
  if (is === 'unknown' && text.startsWith('$') && isLoose(applied)) return true;
  return isPlaceholder(applied, text) || emptiedPathsOf(applied).some((emptied) => dotted(emptied) === dotted(path));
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
