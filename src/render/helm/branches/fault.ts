import type { BranchFault } from '../../../model/chart.ts';
import { startsWith, touches } from '../../../model/field-path.ts';
import type { Origin, Path } from '../../../model/origin.ts';
import type { Block, Node, Place } from '../../gotemplate/syntax/tree.ts';
import type { Setting } from './settings.ts';

/** Something that is wrong with one run of a template. It may still come from the values that we made up. */
export interface Fault {
  /**
   * `dot`: a built-in object is looked for in a dot that is not the root. `fails`: any other error of the template.
   * `yaml`: Helm cannot read the output. `refused`: `required` or `fail` stops it, or we cannot tell what Helm does.
   * `costly`: the run met a limit.
   * The others get past Helm: `repeated`, `misplaced` and `type`.
   */
  readonly is: 'dot' | 'fails' | 'yaml' | 'refused' | 'costly' | 'repeated' | 'misplaced' | 'type';
  /** It is equal for the same fault under other values. */
  readonly id: string;
  /** A clause, which quotes no value. */
  readonly cause: string;
  /** For a fault that gets past Helm. */
  readonly field?: BranchFault['field'];
  /** Whether a value of this form could get past the error. */
  readonly mayPass?: (form: unknown) => boolean;
  /** A key was looked up in a value that is not set. */
  readonly lacksMap?: boolean;
  /** The values that may be its cause, the likeliest first. */
  suspects(): readonly Path[];
  /** The texts and actions that lead to it. */
  places(): readonly Place[];
  /** `isUsual` tells the parts of the templates that also run without the branch. */
  locate(isUsual: (place: Place) => boolean): Origin | undefined;
}

export const stopsHelm = ({ field }: Fault): boolean => !field;

/** Whether a place is in the body of a block, in its `else`, or in the action that opens it. */
export function encloses(block: Block, { source, start }: Place): boolean {
  return source === block.place.source && block.place.start <= start && start < endOf(block);
}

function endOf(node: Node): number {
  const last = 'body' in node ? (node.otherwise.at(-1) ?? node.body.at(-1)) : undefined;
  return last ? endOf(last) : node.place.end;
}

/** The settings that were given for the blocks around a fault, or that feed it, and their companions. */
export function settingsNear(fault: Fault, settings: readonly Setting[]): Setting[] {
  const [places, suspects] = [fault.places(), fault.suspects()];
  const isAround = (block: Block) => places.some((place) => encloses(block, place));
  const near = settings.filter(
    ({ takes, path }) => takes?.some(isAround) || suspects.some((each) => touches(each, path)),
  );
  const accompanies = ({ isCompanion, path }: Setting) =>
    isCompanion &&
    (!settings.some((other) => other.takes && startsWith(path, other.path)) ||
      near.some((other) => startsWith(path, other.path)));
  return settings.filter((setting) => near.includes(setting) || accompanies(setting));
}
