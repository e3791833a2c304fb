import { isCollection, isPair, isScalar } from 'yaml';
import type { TextEdit } from '../../base/span.ts';
import type { Key, Path } from '../../model/origin.ts';
import { lineAround } from '../../yaml/lines.ts';
import { type Spot, spanOf, YamlText } from '../../yaml/locate.ts';
import { isNull } from '../../yaml/splice.ts';

const ACTION = /\{\{[\s\S]*?\}\}/g;

/** A template read as YAML, offset for offset: an action on a line of its own is blank, and any other is a word. */
export function templateAsYaml(text: string): YamlText {
  const words = text.replace(ACTION, (action) => action.replace(/[^\r\n]/g, '\0'));
  return new YamlText(words.replace(/^[ \t\0]*\0[ \t\0]*$/gm, (line) => ' '.repeat(line.length)).replaceAll('\0', 'x'));
}

/** The node for a rendered field's `path`, given that the field or its nearest ancestor is on the line at `offset`. */
export function spotInTemplate(yaml: YamlText, offset: number, path: Path): Spot | undefined {
  const line = lineAround(yaml.text, offset);
  for (const [index, span] of yaml.spans.entries()) {
    if (span.end <= offset || span.start > offset) continue;
    for (const [written, start] of entriesIn(yaml.document(index)?.contents, [])) {
      const depth = path.lastIndexOf(written.at(-1) ?? '');
      if (depth < 0 || start < line.start || start > line.end) continue;
      const spot = yaml.find(index, [...written, ...path.slice(depth + 1)]);
      // Of two branches that write one key, `find` gives the last.
      return spanOf(yaml.find(index, written).key)?.start === start ? spot : undefined;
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
export function outOfCondition(template: string, spot: Spot, additions: TextEdit[]): TextEdit[] | undefined {
  const line = lineAround(template, spanOf(spot.key)?.start ?? 0);
  const above = lineAround(template, Math.max(line.start - 1, 0));
  if (!isNull(spot.value) || !CONDITION.test(template.slice(above.start, above.end))) return additions;
  if (!ONLY_FROM_VALUES.test(template.slice(line.end))) return undefined;
  const block = template.slice(line.start, line.end) + additions.map(({ text }) => text).join('');
  return [{ start: above.start, end: line.end, text: `${block}\n${template.slice(above.start, above.end)}` }];
}

/** The path and offset of every key. */
function* entriesIn(node: unknown, path: Path): Generator<[Path, number]> {
  if (!isCollection(node)) return;
  for (const [index, item] of node.items.entries()) {
    const key: Key = isPair(item) && isScalar(item.key) ? String(item.key.value) : index;
    if (isPair(item)) yield [[...path, key], spanOf(item.key)?.start ?? 0];
    yield* entriesIn(isPair(item) ? item.value : item, [...path, key]);
  }
}
