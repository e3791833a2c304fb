/** The fix that a finding offers. */

import type { Unit } from '../../model/world.ts';
import { positionAt } from '../../yaml/lines.ts';
import { planFix, type Splice } from '../fix/splices.ts';
import type { Context } from './context.ts';
import type { LocatedReport } from './locate.ts';

/** The changes to the text that fix one fault. There are none if they would touch a file that a bystander reads. */
export async function splicesFor(
  { locator, project, maskValues, recordError }: Context,
  reports: readonly [LocatedReport, ...LocatedReport[]],
  bystanders: readonly Unit[],
): Promise<Splice[]> {
  try {
    const fixes = reports.map(({ fix }) => fix);
    const splices = await planFix(fixes, locator, project);
    const isShared = ({ file }: Splice) => bystanders.some((unit) => unit.inputs.includes(file));
    // JSON and SARIF print the new text of a fix, so it must not hold the value of a Secret.
    const isSecret = ({ text }: Splice) => maskValues(text) !== text;
    return splices.some(isShared) || splices.some(isSecret) ? [] : splices;
  } catch (error) {
    recordError(error, reports[0], 'plan its fix');
    return [];
  }
}

/**
 * A splice as the output shows it. Its new text may end with the old, which may be part of a Secret. So unless the
 * masked `sourceLine` shows the old text anyway, the splice becomes an insertion in front of that text.
 */
export function replacementOf({ locator, project }: Context, { file, start, end, text }: Splice, sourceLine: string) {
  const source = locator.text(file);
  const old = source.slice(start, end);
  const kept = text.endsWith(old) && !sourceLine.includes(old) ? old.length : 0;
  const { line: endLine, column: endColumn } = positionAt(source, end - kept);
  const range = { ...positionAt(source, start), endLine, endColumn };
  return { file: project.shownPath(file), ...range, text: text.slice(0, text.length - kept) };
}
