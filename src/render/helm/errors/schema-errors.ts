/** Reads what Helm says of values that break a chart's schema. */
import { compareText } from '../../../base/collections.ts';
import { fieldAtPointer, pointerTo } from '../../../model/field-path.ts';
import type { Origin } from '../../../model/origin.ts';
import type { Release } from '../run/release.ts';

const WANTS_VALUE = /missing propert|is required|minLength|minItems|length must be greater|got null|given: null/;
const COMPLAINT = /^( *)- (?:at '(.*?)'|(.*?)): (.*)/;

interface Complaint {
  readonly cause: string;
  readonly at: Origin;
  readonly wantsValue: boolean;
}

/** Helm lists its complaints in any order. A missing value comes first here, since giving it may settle the others. */
export function againstSchema(release: Release, message: string): Complaint {
  const lines = message.split('\n').slice(1);
  const indentOf = (line = '') => COMPLAINT.exec(line)?.[1]?.length ?? -1;
  const complaints = lines.flatMap((line, index) => {
    // One that has others indented below it says only that they failed.
    if (indentOf(line) < 0 || indentOf(lines[index + 1]) > indentOf(line)) return [];
    const owner = lines.slice(0, index).findLast((above) => indentOf(above) < 0 && above.endsWith(':'));
    return complaintIn(release, line, owner);
  });
  const [first] = complaints.sort(
    (a, b) => Number(b.wantsValue) - Number(a.wantsValue) || compareText(a.cause, b.cause),
  );
  return first ?? { cause: "the values break the chart's schema", at: release.request.at, wantsValue: false };
}

function complaintIn({ members, effective, request }: Release, line: string, owner: string | undefined): Complaint {
  const [, , pointer, dotted, text = ''] = COMPLAINT.exec(line) ?? [];
  const keys = pointer?.split('/').slice(1) ?? dotted?.split('.').filter((key) => key !== '(root)') ?? [];
  const extra = /^additional propert(?:y|ies) '?([^' ]+)/i.exec(text)?.slice(1) ?? [];
  const scope = members.find((member) => `${member.scope.at(-1)}:` === owner)?.scope ?? [];
  const field = fieldAtPointer(effective, pointerTo(scope) + (pointer ?? pointerTo(keys)) + pointerTo(extra));
  const reason = text.replace(/^'.*' (?=does not match|is not valid)/, 'the value ');
  return {
    cause: `the values break the chart's schema${keys.length ? ` at ${keys.join('.')}` : ''}: ${reason}`,
    at: field === effective ? request.at : field.origin,
    wantsValue: WANTS_VALUE.test(text) || (field.value === '' && !extra.length),
  };
}
