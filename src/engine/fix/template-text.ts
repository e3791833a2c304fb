import type { TextEdit } from '../../base/span.ts';
import type { Path } from '../../model/origin.ts';
import { lineAround } from '../../yaml/lines.ts';
import { type LocatedNode, YamlText } from '../../yaml/locate.ts';
import { keysIn, spanOf } from '../../yaml/nodes.ts';
import { isNull } from '../../yaml/splice.ts';

const ACTION = /\{\{[\s\S]*?\}\}/g;

/**
 * Makes a template parse as YAML while every offset stays the same. An action on a line of its own becomes spaces, and
 * any other becomes a plain word.
 */
export function templateAsYaml(text: string): YamlText {
  const words = text.replace(ACTION, (action) => action.replace(/[^\r\n]/g, '\0'));
  return new YamlText(words.replace(/^[ \t\0]*\0[ \t\0]*$/gm, (line) => ' '.repeat(line.length)).replaceAll('\0', 'x'));
}

/** The node for a rendered field's `path`, given that the field or its nearest ancestor is on the line at `offset`. */
export function locateInTemplate(yaml: YamlText, offset: number, path: Path): LocatedNode | undefined {
  const line = lineAround(yaml.text, offset);
  for (const [index, span] of yaml.spans.entries()) {
    if (span.end <= offset || span.start > offset) continue;
    for (const [written, start] of keysIn(yaml.document(index)?.contents)) {
      const depth = path.lastIndexOf(written.at(-1) ?? '');
      if (depth < 0 || start < line.start || start > line.end) continue;
      const located = yaml.find(index, [...written, ...path.slice(depth + 1)]);
      // Of two branches that write one key, `find` gives the last.
      return spanOf(yaml.find(index, written).key)?.start === start ? located : undefined;
    }
  }
  return undefined;
}

const CONDITION = /^ *\{\{-? *(?:with|if)\b.*\}\} *$/;
const ONLY_FROM_VALUES = /^\r?\n *\{\{.*\btoYaml\b.*\}\} *\r?\n *\{\{-? *end *-?\}\}/;

/**
 * Charts write `annotations:` only when the values have some. Entries that are added there must always be rendered, so
 * the key moves above its condition. Under any other condition there is no telling when they would be.
 */
export function outOfCondition(template: string, located: LocatedNode, additions: TextEdit[]): TextEdit[] | undefined {
  const line = lineAround(template, spanOf(located.key)?.start ?? 0);
  const above = lineAround(template, Math.max(line.start - 1, 0));
  if (!isNull(located.value) || !CONDITION.test(template.slice(above.start, above.end))) return additions;
  if (!ONLY_FROM_VALUES.test(template.slice(line.end))) return undefined;
  const block = template.slice(line.start, line.end) + additions.map(({ text }) => text).join('');
  return [{ start: above.start, end: line.end, text: `${block}\n${template.slice(above.start, above.end)}` }];
}
