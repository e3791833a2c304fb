import type { Span } from '../base/span.ts';
import type { Origin } from '../model/origin.ts';
import { lineAround } from '../yaml/lines.ts';

/** One rule that a comment names. */
export interface IgnoreComment {
  readonly rule: string;
  readonly at: Origin;
  /** Whether the comment applies to a finding that starts at this offset of its file. */
  covers(finding: { readonly start: number }): boolean;
}

/** The directive follows `#` or Terraform's `//`, or opens a template's comment. Its list of rules ends at the colon before the reason. */
const COMMENT =
  /(?:(?<=^|\s)(?:#|\/\/)|\{\{-?\s?\/\*)[ \t]*synclint-ignore(?![\w-]):?((?:[ \t,]+[\w./-]+\/[\w.-]+|[ \t]+[\w-]+(?=[ \t]*(?::|$)))*)/gm;
const SEPARATOR = /^---(?=\s|$)/gm;
/** A line that is more than a blank, a comment, a separator or a template action. */
const CONTENT = /^[ \t]*(?![ \t]|#|\{\{.*\}\}[ \t]*$|---[ \t]*(?:#|$))\S/m;

/** The `# synclint-ignore RULE[, RULE]: reason` comments of a manifest, template or script. */
export function ignoreComments(text: string, file: string): IgnoreComment[] {
  if (!text.includes('synclint-ignore')) return [];
  const separators = [...text.matchAll(SEPARATOR)].map(({ index }) => index);
  return [...text.matchAll(COMMENT)].flatMap((comment) => {
    let covered: Span | undefined;
    const covers: IgnoreComment['covers'] = ({ start }) => {
      covered ??= coveredBy(text, comment.index, separators);
      return start >= covered.start && start <= covered.end;
    };
    const spanOf = (start: number, length: number) => ({ kind: 'text', file, start, end: start + length }) as const;
    const list = comment[1] ?? '';
    const listStart = comment.index + comment[0].length - list.length;
    const rules = [...list.matchAll(/[^\s,]+/g)];
    if (!rules.length) return [{ rule: '', at: spanOf(comment.index, comment[0].length), covers }];
    return rules.map(({ 0: rule, index }) => ({ rule, at: spanOf(listStart + index, rule.length), covers }));
  });
}

/**
 * A comment above the first key of a document covers that whole document. Any other covers its own line and the next
 * one that is not a comment.
 */
function coveredBy(text: string, offset: number, separators: readonly number[]): Span {
  const own = lineAround(text, offset);
  const documentStart = separators.findLast((index) => index <= offset) ?? 0;
  let next = own;
  const advance = () => {
    const newline = text.indexOf('\n', next.end);
    if (newline >= 0) next = lineAround(text, newline + 1);
    return newline >= 0;
  };
  while (
    advance() &&
    /^\s*(#.*|\/\/.*|---\s*|\{\{-?\s?\/\*.*\*\/\s?-?\}\}\s*)$/.test(text.slice(next.start, next.end))
  );

  const isHeader = !CONTENT.test(text.slice(documentStart, offset));
  if (isHeader && !text.startsWith('#!')) {
    return { start: own.start, end: separators.find((index) => index > next.start) ?? text.length };
  }
  // A shell allows no comment between the continued lines of a command, so one above it covers them all.
  while (text[next.end - 1] === '\\' && advance());
  return { start: own.start, end: next.end };
}
