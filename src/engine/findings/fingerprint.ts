/** Names a finding so that a baseline, or the review of another revision, knows it again. */

import { digest } from '../../host/cache.ts';
import type { Project } from '../project.ts';
import type { LocatedReport } from './locate.ts';

/** No line, list index, message, level, unit or rendered value goes into it, so it survives a change of any of them. */
export const identityOf = (project: Project, { rule, place: { file, object, path } }: LocatedReport): string =>
  digest([rule.id, project.shownPath(file), object, ...path.filter((key) => typeof key === 'string')]);

/** Gives a function that makes a new fingerprint at each call, by counting the faults that share an identity. */
export function fingerprinter(): (identity: string) => string {
  const counts = new Map<string, number>();
  return (identity) => {
    const count = counts.get(identity) ?? 0;
    counts.set(identity, count + 1);
    return digest([identity, String(count)]);
  };
}
