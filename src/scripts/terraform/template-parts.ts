/** The text of a template, after HCL's `parseTemplateParts` and `flushHeredocTemplateParts`. */
import type { TextOrigin } from '../../model/origin.ts';
import type { Expression, Loop, Part } from './syntax.ts';

/** `indented` is a heredoc that starts with `<<-`. */
export type Style = 'quoted' | 'heredoc' | 'indented';

export type Marker = { readonly at: TextOrigin } & (
  | { readonly is: 'interpolation'; readonly value: Expression }
  | { readonly is: 'if'; readonly test: Expression }
  | ({ readonly is: 'for' } & Loop)
  | { readonly is: 'else' }
  | { readonly is: 'end' }
);

type Text = Extract<Part, { is: 'text' }>;
type Token = Marker | Text;

const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

export function partsOf(source: string, inside: TextOrigin, markers: readonly Marker[], style: Style): Part[] {
  const linesBetween = (from: number, to: number) =>
    Array.from(source.slice(from, to).matchAll(/[^\n]*\n|[^\n]+/g), ({ 0: text, index }): Text => {
      return { is: 'text', text, at: { ...inside, start: from + index, end: from + index + text.length } };
    });
  const tokens = [
    ...markers.flatMap((marker, index) => [
      ...linesBetween(markers[index - 1]?.at.end ?? inside.start, marker.at.start),
      marker,
    ]),
    ...linesBetween(markers.at(-1)?.at.end ?? inside.start, inside.end),
  ];
  const stripped = tokens.map((token, index) =>
    token.is === 'text' ? strip(source, token, tokens[index - 1], tokens[index + 1]) : token,
  );
  const flush = style === 'indented' ? dedent(stripped) : stripped;
  return nest(
    flush.map((token) => (token.is === 'text' ? { ...token, text: unescaped(token.text, style) } : token)).values(),
  ).parts;
}

const dropStart = ({ text, at }: Text, length: number): Text => ({
  is: 'text',
  text: text.slice(length),
  at: { ...at, start: at.start + length },
});

const indentOf = ({ text }: Text): number => text.length - text.trimStart().length;

/** A `~` takes the white space of the one line that is next to it. */
function strip(source: string, line: Text, before: Token | undefined, after: Token | undefined): Text {
  const rest =
    before && before.is !== 'text' && source[before.at.end - 2] === '~' ? dropStart(line, indentOf(line)) : line;
  return after && after.is !== 'text' && source[after.at.start + 2] === '~'
    ? { ...rest, text: rest.text.trimEnd() }
    : rest;
}

function dedent(tokens: readonly Token[]): Token[] {
  const endsLine = (token: Token | undefined) => !token || (token.is === 'text' && token.text.endsWith('\n'));
  const isBlank = (token: Token) => token.is === 'text' && endsLine(token) && !token.text.trim();
  const starts = new Set(tokens.filter((token, index) => endsLine(tokens[index - 1]) && !isBlank(token)));
  const least = [...starts].reduce((min, token) => Math.min(min, token.is === 'text' ? indentOf(token) : 0), Infinity);
  return tokens.map((token) => (token.is === 'text' && starts.has(token) ? dropStart(token, least) : token));
}

function unescaped(text: string, style: Style): string {
  const plain = text.replace(/([$%])\1\{/g, '$1{');
  if (style !== 'quoted') return plain;
  return plain.replace(/\\(u[\da-fA-F]{4}|U000[\da-fA-F]{5}|.)/g, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
  );
}

/** The parts up to the next `else` or end. The parser has checked that they pair up. */
function nest(tokens: Iterator<Token>): { parts: Part[]; hasElse: boolean } {
  const parts: Part[] = [];
  for (;;) {
    const token: Token | undefined = tokens.next().value;
    if (!token || token.is === 'else' || token.is === 'end') return { parts, hasElse: token?.is === 'else' };
    if (token.is === 'if') {
      const { parts: yes, hasElse } = nest(tokens);
      parts.push({ ...token, yes, no: hasElse ? nest(tokens).parts : [] });
    } else parts.push(token.is === 'for' ? { ...token, body: nest(tokens).parts } : token);
  }
}
