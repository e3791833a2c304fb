import { getOrMake } from '../../base/collections.ts';
import type { Span } from '../../base/span.ts';
import { lineAround } from '../../yaml/lines.ts';
import { YamlText } from '../../yaml/locate.ts';
import type { Revision } from '../session.ts';
import { LineMask } from './lines.ts';
import { sensitiveIn, valueMaskOf } from './values.ts';

/** Gives a function that quotes any span of a file, with its secrets masked. The length does not change. */
export function quoterOf({ repository, world }: Revision): (file: string, span: Span) => string {
  const lineMask = new LineMask(repository, sensitiveIn(world));
  const parsed = new Map<string, YamlText>();
  return (file, { start, end }) => {
    const yaml = getOrMake(parsed, file, () => new YamlText(repository.text(file)));
    const from = lineAround(yaml.text, start).start;
    const lines = yaml.text.slice(from, Math.max(lineAround(yaml.text, end).end, end));
    const masked = lines.replace(/[^\r\n]+/g, (line, at: number) =>
      lineMask.line({ file, path: [] }, yaml, { start: from + at, end: from + at + line.length }, ''),
    );
    return valueMaskOf(world)(masked).slice(start - from, end - from);
  };
}
