/** What the comments of a `values.yaml` say about a key. */
import { memoize } from '../../base/collections.ts';
import { decode } from '../../host/encoding.ts';
import { dotted } from '../../model/field-path.ts';
import type { Path } from '../../model/origin.ts';
import { lineAround } from '../../yaml/lines.ts';
import { YamlText } from '../../yaml/locate.ts';
import { spanOf } from '../../yaml/nodes.ts';

/** Bitnami's `## @param a.b [array] Text`, and the older form of helm-docs, `# a.b -- Text`. Either may stand anywhere. */
const NAMED = /^[ \t]*#+[ \t]*(?:@param[ \t]+(\S+)[ \t]+(?:\[[^\]\n]*\][ \t]*)?|([\w.]+) -- )(.*)/gm;
const HELM_DOCS = /^--(?:\s+|$)(?:\([\w/ ]+\)\s*)?/;
/** A line of YAML that is commented out. Prose such as `Note: it is slow` and `ref: https://…` is none. */
const CODE =
  /^(?:- \S|-$|(?!(?:[Rr]ef|e\.g|[Ss]ee|[Ee]xamples?)\.?:)["']?[a-z][\w./-]*["']?:(?:\s+(?:\S+|["'[{].*))?$)/;
const NOT_PROSE = /^(?:@|yaml-language-server:|yamllint |renovate:|synclint[- :]|\{"\$imagepolicy|[\W_]*$)|^\S+ -- /;

const read = memoize((bytes: Buffer) => {
  const text = decode(bytes);
  const named = [...text.matchAll(NAMED)].map(([, param, key, words = '']) => [param ?? key, words.trim()] as const);
  return { yaml: new YamlText(text), named: new Map(named) };
});

export function commentOn(bytes: Buffer, keys: Path): string | undefined {
  const { yaml, named } = read(bytes);
  const given = named.get(dotted(keys));
  if (given) return given;
  const { key, value, missing } = yaml.find(0, keys);
  const span = spanOf(key);
  if (!span || missing.length) return undefined;
  const { text } = yaml;
  const line = lineAround(text, span.start);
  // In `a: {b: 1}`, the comments are about `a`.
  if (text.slice(line.start, span.start).trim()) return undefined;
  const valueEnd = spanOf(value)?.end ?? span.end;
  const rest = text.slice(valueEnd <= line.end ? valueEnd : span.end, line.end);
  const beside = /(?:^|\s)#+(.*)/.exec(rest)?.[1]?.trim();
  return (
    proseIn(linesAbove(text, line.start, span.start - line.start), String(keys.at(-1))) ||
    proseIn(beside ? [beside] : [], '') ||
    undefined
  );
}

/** Without their `#`. A comment that is indented further belongs to the entry before. */
function linesAbove(text: string, start: number, indent: number): string[] {
  const lines: string[] = [];
  for (let offset = start; offset > 0; ) {
    const line = lineAround(text, offset - 1);
    const [, space, comment] = /^([ \t]*)#+(.*)/.exec(text.slice(line.start, line.end)) ?? [];
    if (space === undefined || comment === undefined || space.length > indent) break;
    lines.push(comment.replace(/^ /, '').trimEnd());
    offset = line.start;
  }
  return lines.reverse();
}

function proseIn(all: readonly string[], key: string): string {
  const isMark = (line: string) => line.trim() === '@schema';
  const [open, close] = [all.findIndex(isMark), all.findLastIndex(isMark)];
  const lines = open < close ? all.toSpliced(open, close - open + 1) : all;
  const marked = lines.findLastIndex((line) => HELM_DOCS.test(line));
  const own = marked < 0 ? aboutKey(lines, key) : upToCode(lines.slice(marked), 1);
  return own
    .map((line) => line.replace(HELM_DOCS, '').trim())
    .filter((line) => !NOT_PROSE.test(line))
    .join(' ')
    .replace(/\s*\b(?:e\.g\.?|(?:for )?examples?):?$/i, '');
}

const isCode = (line: string): boolean => CODE.test(line.trim());

function upToCode(lines: readonly string[], from = 0): readonly string[] {
  const end = lines.findIndex((line, at) => at >= from && isCode(line));
  return end < 0 ? lines : lines.slice(0, end);
}

/** Commented-out YAML is either an example for this key, or another key, and then the prose before it is about that. */
function aboutKey(lines: readonly string[], key: string): readonly string[] {
  const before = upToCode(lines);
  const code = lines[before.length]?.trim();
  if (code === undefined) return lines;
  const lead = before.findLast((line) => line.trim()) ?? '';
  if (code.startsWith(`${key}:`) || /:$|\b(?:e\.g|examples?)\b/i.test(lead) || (lead && code.startsWith('-')))
    return before;
  return lines.slice(lines.findLastIndex((line) => isCode(line) || /^ {2}/.test(line)) + 1);
}
