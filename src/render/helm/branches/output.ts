/** Finds the values and the template lines behind what is wrong in a template's output. */
import { memoize } from '../../../base/collections.ts';
import type { Span } from '../../../base/span.ts';
import { dotted } from '../../../model/field-path.ts';
import type { Path } from '../../../model/origin.ts';
import { lineAround, lineAt } from '../../../yaml/lines.ts';
import { entryAt, spanAt } from '../../../yaml/spans.ts';
import { type Writer, writersOf } from '../../gotemplate/provenance/writers.ts';
import type { Output, Traced } from '../../gotemplate/run/traced.ts';
import type { Place } from '../../gotemplate/syntax/tree.ts';
import type { Written } from '../engine/execute.ts';
import type { ManifestFault } from '../engine/manifests.ts';
import { fileOfSource } from '../engine/parse.ts';
import { valueAt } from '../release/documents.ts';
import type { Release } from '../release/release.ts';
import { originOfWriter, valuesBehind } from '../trace/values.ts';
import type { Flaw } from './documents.ts';
import type { Fault } from './fault.ts';
import { isMadeUp } from './words.ts';

/** A parser often notices a fault only a line or two after it. */
const LINES_ABOVE = 3;

export function faultOfYaml(release: Release, output: Output, fault: ManifestFault): Fault {
  const text = output.value;
  const offset = Math.min(fault.offset, Math.max(text.trimEnd().length - 1, 0));
  const lines = linesUpTo(text, offset);
  const { place } = ownWriters(release, output, lines[0]?.start ?? 0).at(-1)?.piece ?? {};
  return {
    is: fault.isLimit || fault.isUncertain ? 'refused' : 'yaml',
    id: `${fault.cause} ${place?.source.text.length} ${place?.start}`,
    cause: fault.cause,
    suspects() {
      // The value of a key may start on the next line.
      const next = Math.min(lineAround(text, offset).end + 1, text.length);
      return [...lines.map(({ start }) => start), next].flatMap((start) =>
        pathsIn(release, output, withBreaks(text, start)),
      );
    },
    places: () => lines.flatMap(({ start, end }) => placesAt(release, output, [start, end - 1])),
    locate(isUsual) {
      const offsets = [offset, ...lines.flatMap(({ start, end }) => [end - 1, start])];
      const chains = offsets.map((each) => ownWriters(release, output, each));
      const chain = chains.find((writers) => writers.some(({ piece }) => !isUsual(piece.place))) ?? chains[0] ?? [];
      return originOfWriter(release, blamedIn(chain, isUsual));
    },
  };
}

export function faultOfFlaw(release: Release, output: Output, flaw: Flaw): Fault {
  const { is, kind, path, cause, start, end, earlier } = flaw;
  const text = output.value.slice(start, end);
  const general = path.map((key) => (typeof key === 'number' ? 0 : isMadeUp(key) ? '*' : key));
  const offsetOf = memoize((_: Flaw) => flaw.later ?? start + (entryAt(text, path)?.start ?? 0));
  return {
    is,
    id: `${is} ${kind} ${is === 'misplaced' ? dotted(general.slice(0, -1)) : dotted(general)}`,
    cause: `in the ${kind}, ${cause}`,
    field: { kind, path, type: typeof valueAt(flaw.object, path) },
    suspects() {
      const value = earlier === undefined ? spanAt(text, path) : undefined;
      const own = withBreaks(output.value, offsetOf(flaw));
      const spans = [{ start: own.start, end: Math.max(own.end, start + (value?.end ?? 0)) }];
      if (earlier !== undefined) spans.push(withBreaks(output.value, earlier));
      return spans.flatMap((span) => pathsIn(release, output, span));
    },
    places: () => placesAt(release, output, [offsetOf(flaw), earlier ?? offsetOf(flaw)]),
    locate(isUsual) {
      const writers = ownWriters(release, output, offsetOf(flaw));
      if (earlier === undefined)
        return originOfWriter(release, is === 'type' ? writers.at(-1) : blamedIn(writers, isUsual));
      // The fault is where the ways to the two keys part, and not in a helper that both go through.
      const others = ownWriters(release, output, earlier);
      const depth = writers.findIndex(({ piece }, at) => piece !== others[at]?.piece);
      const [later, first] = [writers.at(depth), others.at(depth)];
      const isFirstNew = later && first && isUsual(later.piece.place) && !isUsual(first.piece.place);
      return originOfWriter(release, isFirstNew ? first : later);
    },
  };
}

const pathsIn = (release: Release, output: Output, span: Span): Path[] =>
  valuesBehind(release, output, span).map(({ path }) => path);

/** An action that printed nothing at either end of a line belongs to it. */
function withBreaks(text: string, offset: number): Span {
  const { start, end } = lineAround(text, offset);
  return { start: Math.max(start - 1, 0), end: end + 1 };
}

/** The line at an offset and the few before it that are not blank, nearest first. */
function linesUpTo(text: string, offset: number): Span[] {
  const lines = [lineAt(text, offset)];
  for (
    let end = lineAround(text, offset).start;
    end > 0 && lines.length <= LINES_ABOVE;
    end = lineAround(text, end - 1).start
  ) {
    const line = lineAt(text, end - 1);
    if (line.end > line.start) lines.push(line);
  }
  return lines;
}

const ownWriters = (release: Release, output: Output, offset: number): Writer[] =>
  writersOf(output, offset).filter(({ piece }) => fileOfSource(release.chart, piece.place.source)?.isPacked === false);

const placesAt = (release: Release, output: Output, offsets: readonly number[]): Place[] =>
  offsets.flatMap((offset) => ownWriters(release, output, offset)).map(({ piece }) => piece.place);

/** The first line of what is included is placed by the action that includes it, and any other by the helper. */
function blamedIn(writers: readonly Writer[], isUsual: (place: Place) => boolean): Writer | undefined {
  const isOnFirstLine = ({ piece, offset }: Writer) => !piece.text.slice(0, offset).trimStart().includes('\n');
  return writers.find((writer) => !isUsual(writer.piece.place) && isOnFirstLine(writer)) ?? writers.at(-1);
}

/** The texts and actions that wrote something in these outputs, in helpers too. */
export function placesIn(written: readonly Written[]): Set<Place> {
  const places = new Set<Place>();
  const parts = new Set<Traced>(written.map(({ output }) => output));
  for (const part of parts) {
    if (part.is === 'result') for (const arg of part.args) parts.add(arg);
    if (part.is !== 'output') continue;
    for (const { place, printed, text } of part.pieces) {
      if (!printed || text.trim()) places.add(place);
      if (printed) parts.add(printed);
    }
  }
  return places;
}
