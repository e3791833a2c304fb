/** A slip that breaks the schema often leaves something missing too. It is still one fault. */
import { type Fault, isOmission } from '../../kube/validation/faults.ts';
import { touches } from '../../model/field-path.ts';
import type { Path } from '../../model/origin.ts';
import { refusesUnknownFields } from '../schema/applied.ts';
import type { Examined, UnknownField } from '../schema/examine.ts';

/** Whether the field at `path` could give what the fault says is lacking. */
function maySupply(path: Path, fault: Fault): boolean {
  const { kind, field, other, lacking } = fault;
  if (!isOmission(fault)) return false;
  const places = [lacking, kind === 'noChoice' || !field.present ? field : undefined, other];
  return places.some((place) => place && touches(place.path, path));
}

export const misnamedFieldOf = ({ unknownFields }: Examined, fault: Fault): UnknownField | undefined =>
  unknownFields.find(({ meant }) => meant && maySupply(meant.path, fault));

/** Whether a rule on schemas reports its cause as an error. */
export function followsFromSchema(examined: Examined, fault: Fault, misnamed: UnknownField | undefined): boolean {
  if (misnamed && (misnamed.isNeeded || refusesUnknownFields(examined))) return true;
  return examined.faults.some(({ is, path }) => {
    const isAtOther = fault.other?.path.join() === path.join();
    return is !== 'repeated' && is !== 'otherRelease' && (isAtOther || maySupply(path, fault));
  });
}
