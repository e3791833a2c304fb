import { type Span, splice } from '../base/span.ts';
import { lineAround } from './lines.ts';
import { YamlText } from './locate.ts';
import { tryParse } from './try-parse.ts';

/** A parser may notice a fault, such as a missing bracket, only some lines later. */
const MAX_LINES_BACK = 5;

const blanked = (text: string, line: Span): string =>
  splice(text, [{ ...line, text: ' '.repeat(line.end - line.start) }]);

/**
 * The text with spaces in place of the one line that keeps it from parsing, so all offsets stay. It is returned as it
 * is if there is no such line, or if that is the line at `offset`, which is being typed.
 */
export function withoutFaultyLine(text: string, offset: number): string {
  if (tryParse(text) || tryParse(blanked(text, lineAround(text, offset)))) return text;
  const yaml = new YamlText(text);
  const fault = yaml.spans.flatMap((_, index) => yaml.document(index)?.errors ?? [])[0];
  if (!fault) return text;
  let line = lineAround(text, fault.pos[0]);
  for (let back = 0; back <= MAX_LINES_BACK; back++) {
    const rest = blanked(text, line);
    if (tryParse(rest)) return rest;
    line = lineAround(text, Math.max(text.slice(0, line.start).trimEnd().length - 1, 0));
  }
  return text;
}
