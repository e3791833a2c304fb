/** Names the calls of the clock and chance that a rendered field comes from. */
import { getOrMake, uniqueBy } from '../../../base/collections.ts';
import type { ChartCall } from '../../../model/chart.ts';
import type { Origin, Path } from '../../../model/origin.ts';
import { spanAt } from '../../../yaml/spans.ts';
import { inputsOf } from '../../gotemplate/provenance/inputs.ts';
import type { Result, Traced } from '../../gotemplate/run/traced.ts';
import { commandsOfBody } from '../../gotemplate/syntax/operands.ts';
import type { Block } from '../../gotemplate/syntax/tree.ts';
import { isPacked } from '../chart/file.ts';
import type { Written } from '../engine/execute.ts';
import { fileOfSource } from '../engine/parse.ts';
import type { Document, UnstableCall } from '../release/output.ts';
import type { Release } from '../release/release.ts';
import { originOfPlace, valuesBehind } from './values.ts';

export const callOf = (release: Release, { name, place }: Result): ChartCall => ({
  name,
  origin: originOfPlace(release, place),
  packed: fileOfSource(place.source)?.isPacked ?? false,
});

/** `tests` has the value that each block tested last. */
export function callsBehindFields(release: Release, written: readonly Written[], tests: ReadonlyMap<Block, Traced>) {
  const known = new Map<unknown, UnstableCall>();
  const unstableCall = (result: Result, format: string | undefined) =>
    getOrMake(known, result.place, () => ({
      ...callOf(release, result),
      source: result.mark === 'clock' ? ('clock' as const) : ('chance' as const),
      format,
      selectedBy: selectorsOf(release, result, tests),
    }));
  return (document: Document, path: Path): UnstableCall[] => {
    const template = written.find(({ source }) => source === document.source) as Written;
    const { start, end } = document.span;
    const field = spanAt(template.output.value.slice(start, end), path) ?? { start: 0, end: end - start };
    const marks = inputsOf(template.output, { start: start + field.start, end: start + field.end })
      .flatMap((input) => (input.is === 'mark' ? [input] : []))
      .filter(({ result }) => result.mark !== 'cluster');
    // A call that only a condition reads leaves no mark on the field.
    const suspects = marks.length
      ? marks
      : template.marked.filter(({ mark }) => mark !== 'cluster').map((result) => ({ result, layout: undefined }));
    return [...new Set(suspects.map(({ result, layout }) => unstableCall(result, layout)))];
  };
}

/** The values that the conditions around a call read, innermost first. */
function selectorsOf(release: Release, { place }: Result, tests: ReadonlyMap<Block, Traced>): Origin[] {
  const holdsCall = (block: Block) =>
    block.place.source === place.source &&
    [...commandsOfBody([...block.body, ...block.otherwise])].some(({ head }) => head === place);
  const around = [...tests].filter(([block]) => holdsCall(block)).sort(([a], [b]) => b.place.start - a.place.start);
  const values = around.flatMap(([, tested]) =>
    operandsOf(tested).flatMap((operand) => valuesBehind(release, operand)),
  );
  return uniqueBy(values, ({ path }) => path.join('\0'))
    .filter(({ field }) => field.value !== undefined && !isPacked(field))
    .map(({ field }) => field.origin);
}

/** Each side of `and` and `or` selects the branch, though only one gives their result. */
const operandsOf = (tested: Traced): readonly Traced[] =>
  tested.is === 'result' && (tested.name === 'and' || tested.name === 'or')
    ? tested.args.flatMap(operandsOf)
    : [tested];
