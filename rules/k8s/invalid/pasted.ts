/** What becomes of an object that was copied from a cluster with the metadata that the server gave it. */

import { applierOf, isLoose, isRelease, type Level, type Refusal, type Report } from '../../../src/analysis/index.ts';

const problem = '{{object}} has metadata.{{key}}, which is for the API server to set';
const fix = 'remove it';

export const PASTED_MESSAGES = {
  resourceVersion: {
    problem,
    effect: 'once the {{kind}} exists its version is another, and the API server refuses each apply as a conflict',
    fix,
  },
  uid: { problem, effect: 'the API server refuses it in any cluster where the {{kind}} does not have this uid', fix },
  managedFields: { problem, effect: 'the API server refuses the {{kind}} from server-side apply', fix },
};

type Key = keyof typeof PASTED_MESSAGES;

/** The message and level for a pasted field, or nothing if this way of applying the object lets the field pass. */
export function pastedOutcome(refusal: Refusal): Pick<Report<Key>, 'message' | 'level'> | undefined {
  const message = refusal.fault.field.key as Key;
  const level = levelOf(refusal, message);
  return level && { message, level };
}

function levelOf(refusal: Refusal, key: Key): Level | undefined {
  const { unit, object } = refusal;
  // It may be a backup or a test's data, which nothing applies.
  if (!unit || isLoose(refusal)) return 'note';
  const { isServerSide } = applierOf(refusal);
  if (key === 'managedFields') return isServerSide ? 'error' : undefined;
  const { role, recreated } = unit.treatment(object);
  // Only an update meets the other version or uid.
  if (role !== 'tracked') return undefined;
  // Helm's client-side apply may send only what differs from the last release.
  const mayBeLeftOut = isRelease(unit) && !isServerSide;
  return key === 'uid' || recreated || mayBeLeftOut ? 'warning' : 'error';
}
