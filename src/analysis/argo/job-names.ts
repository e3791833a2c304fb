import { fileOf } from '../../model/origin.ts';
import type { World } from '../../model/world.ts';
import type { Job } from '../jobs.ts';

/** Argo CD always renders revision 1, and its `lookup` finds nothing, so a random name changes even behind a guard. */
export const keepsNameOnSync = ({ naming, name }: Job): boolean =>
  (naming === 'fixed' || naming === 'revision') && !name.derivation?.unstable;

/**
 * Argo CD only renders revision 1, so the template's text has to show that a name holds the revision. This only affects
 * the wording of a message.
 */
export function isNamedByRevision(world: World, { naming, name, object }: Job): boolean {
  if (naming === 'revision') return true;
  const lines = /\D1$/.test(object.name) ? world.repository.textOf(fileOf(name.origin))?.split('\n') : undefined;
  return lines?.some((line) => line.startsWith('  name:') && line.includes('.Release.Revision')) ?? false;
}
