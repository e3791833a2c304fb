/** Nobody can edit a downloaded file, so a finding in one is shown at the line of the repository that leads to it. */

import { isDownloadedPath, isUnder, mountOf } from '../../base/path.ts';
import { fileOf, type Origin } from '../../model/origin.ts';
import type { Unit, World } from '../../model/world.ts';
import type { JudgedReport } from '../judge.ts';

/** `at`, unless that lies in a download. `unit` is the one that it belongs to, if that is known. */
export function ownLineOf(world: World, at: Origin, unit?: Unit): Origin {
  const file = fileOf(at);
  const reader = isDownloadedPath(file) && (unit ?? world.units().find(({ inputs }) => inputs.includes(file)));
  return reader ? lineLeadingTo(file, reader) : at;
}

/** Follows the lines that bring downloads in, from a downloaded file back to one of the repository's own. */
function lineLeadingTo(file: string, unit: Unit): Origin {
  let uses = unit.downloads ?? [];
  for (let inner = file; ; ) {
    const inMount = uses.filter(({ path }) => mountOf(path) === mountOf(inner));
    const use = inMount.find(({ path }) => isUnder(inner, path)) ?? inMount[0];
    const at = use?.at ?? unit.declaredAt;
    inner = fileOf(at);
    if (!isDownloadedPath(inner)) return at;
    if (!use) return unit.parent ? lineLeadingTo(inner, unit.parent) : at;
    uses = uses.filter((other) => other !== use);
  }
}

/** What breaks the sync or harms a deployed object concerns the user. How tidy another's files are does not. */
export const concernsUser = ({ level, object }: JudgedReport): boolean =>
  level === 'error' || (level === 'warning' && object !== undefined);
