import { isScalar, Scalar } from 'yaml';
import type { Span } from '../base/span.ts';
import { YamlText } from './locate.ts';
import { spanOf } from './nodes.ts';

/** A file's YAML, or YAML inside one of its scalars. */
export interface Region {
  readonly yaml: YamlText;
  /** What stands before each of its lines in the file. */
  readonly indent: string;
  toFile(offset: number): number;
}

/** YAML that stands in its file as it is, from `start` on. */
export const regionOf = (yaml: YamlText, start = 0): Region => ({
  yaml,
  indent: '',
  toFile: (offset) => start + offset,
});

export const spanInFile = (region: Region, { start, end }: Span): Span => ({
  start: region.toFile(start),
  end: region.toFile(end),
});

/** The YAML inside a literal block scalar, without its indent. In any other style, offsets cannot be mapped back. */
export function literalBlockRegion(outer: Region, node: unknown): Region | undefined {
  const block = spanOf(node);
  if (!block || !isScalar(node) || node.type !== Scalar.BLOCK_LITERAL) return undefined;
  const bodyStart = outer.yaml.text.indexOf('\n', block.start) + 1 || block.end;
  const body = outer.yaml.text.slice(bodyStart, block.end);
  const indent = /^( *)\S/m.exec(body)?.[1] ?? '';
  const lines = body.split(/(?<=\n)/).map((line) => ({ line, cut: Math.min(line.search(/[^ ]|$/), indent.length) }));
  return {
    yaml: new YamlText(lines.map(({ line, cut }) => line.slice(cut)).join('')),
    indent: outer.indent + indent,
    toFile(offset) {
      let [inner, start] = [0, bodyStart];
      for (const { line, cut } of lines) {
        if (offset < inner + line.length - cut) return outer.toFile(start + cut + offset - inner);
        inner += line.length - cut;
        start += line.length;
      }
      return outer.toFile(block.end);
    },
  };
}
