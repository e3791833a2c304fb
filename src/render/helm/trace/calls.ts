/** Names the calls of the clock and chance that a rendered field comes from. */
import { getOrMake, memoize, uniqueBy } from '../../../base/collections.ts';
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
  packed: fileOfSource(release.chart, place.source)?.isPacked ?? false,
});

/** The pieces and characters that are gone through for one render. Past this, a field gets all the calls of its template. */
const MAX_TRACED = 5_000_000;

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
  const bySource = new Map(written.map((template) => [template.source, template]));
  const callsOf = memoize(({ marked }: Written) => [
    ...new Set(marked.filter(({ mark }) => mark !== 'cluster').map((result) => unstableCall(result, undefined))),
  ]);
  let traced = 0;
  return (document: Document, path: Path): UnstableCall[] => {
    const template = bySource.get(document.source) as Written;
    const { start, end } = document.span;
    traced += template.output.pieces.length + end - start;
    if (traced > MAX_TRACED) return callsOf(template);
    const field = spanAt(template.output.value.slice(start, end), path) ?? { start: 0, end: end - start };
    const calls = inputsOf(template.output, { start: start + field.start, end: start + field.end }).flatMap((input) =>
      input.is === 'mark' && input.result.mark !== 'cluster' ? unstableCall(input.result, input.layout) : [],
    );
    // A call that only a condition reads leaves no mark on the field.
    return calls.length ? [...new Set(calls)] : callsOf(template);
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
