import type { Pair } from '../../analysis/changes/pairs.ts';
import type { Cause } from '../../analysis/diff/causes.ts';
import type { EditedLine } from '../../model/diff.ts';
import { lineAround, positionAt } from '../../yaml/lines.ts';
import { Locator } from '../locator.ts';
import type { Project } from '../project.ts';
import { LineMask } from '../secrets/lines.ts';
import { sensitiveIn } from '../secrets/values.ts';
import type { Revision } from '../session.ts';
import type { Concealer } from './conceal.ts';

const MAX_QUOTED = 2000;

/** Gives a function that finds and quotes the line of a cause. */
export function lineQuoter(project: Project, revisions: Pair<Revision>, concealer: Concealer) {
  const toolsFor = ({ repository, world }: Revision) => ({
    locator: new Locator(repository),
    mask: new LineMask(repository, sensitiveIn(world)),
  });
  const tools = { before: toolsFor(revisions.before), after: toolsFor(revisions.after) };
  return async ({ at, side }: Cause): Promise<EditedLine> => {
    const { locator, mask } = tools[side];
    const place = await locator.place(at);
    const yaml = locator.yaml(place.file);
    const span = lineAround(yaml.text, place.start);
    const written = yaml.text.slice(span.start, span.end);
    const isOpen =
      written.length <= MAX_QUOTED &&
      concealer.text(mask.line(place, yaml, span, '')) === written &&
      !valuesOn(written).some((value) => concealer.isSecret(value));
    return {
      file: project.shownPath(place.file),
      line: positionAt(yaml.text, place.start).line,
      text: isOpen ? written.trim() : undefined,
      removed: side === 'before' || undefined,
    };
  };
}

/** The words of a line that are no keys, and all that follows its first key. */
const valuesOn = (line: string): string[] => [
  line.replace(/^[^:=]*[:=]/, '').replace(/^[\s"'-]+|[\s"']+$/g, ''),
  ...(line.match(/[^\s"'=:,{}[\]]+(?=$|[\s"',}\]])/g) ?? []),
];
