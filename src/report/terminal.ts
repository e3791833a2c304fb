import { styleText } from 'node:util';
import stringWidth from 'fast-string-width';
import { inert } from './escape.ts';

const STYLES = {
  error: ['bold', 'red'],
  warning: ['bold', 'yellow'],
  note: ['bold', 'cyan'],
  good: ['bold', 'green'],
  strong: 'bold',
  frame: 'blue',
  removed: 'red',
  added: 'green',
} satisfies Record<string, Parameters<typeof styleText>[0]>;

export type Paint = (style: keyof typeof STYLES, text: string) => string;

/** The caller has decided on colour for the stream that it writes to, so Node must not look at standard output. */
export const painter =
  (color: boolean): Paint =>
  (style, text) =>
    color && text ? styleText(STYLES[style], text, { validateStream: false }) : text;

/** Text that a terminal lets the user click. One that has no links shows just the text. */
export const hyperlink = (text: string, url: string | undefined): string =>
  url ? `\u001b]8;;${url}\u001b\\${text}\u001b]8;;\u001b\\` : text;

const MARK_STYLES: Readonly<Record<string, keyof typeof STYLES>> = { '+': 'added', '-': 'removed', '@': 'frame' };

/** One line of a diff, in the colour of its first character. */
export function paintDiffLine(paint: Paint, line: string): string {
  const style = MARK_STYLES[line.charAt(0)];
  return style ? paint(style, inert(line)) : inert(line);
}

/** How many columns a terminal gives the text. */
export const widthOf = (text: string): number => stringWidth(text, { tabWidth: 1, controlWidth: 1 });

/** Breaks at spaces. `first` is the room on the first line, and `rest` on the others. Each line is inert. */
export function wrap(text: string, first: number, rest = first): string[] {
  const lines: string[] = [];
  let used = 0;
  for (const word of text.split(' ')) {
    const fits = lines.length > 0 && used + 1 + widthOf(word) <= (lines.length > 1 ? rest : first);
    used = fits ? used + 1 + widthOf(word) : widthOf(word);
    lines.push(fits ? `${lines.pop()} ${word}` : word);
  }
  return lines.map(inert);
}

/** Wraps text after a lead, such as a bullet, and lines the later lines up under it. The lead may be painted. */
export function hang(lead: string, text: string, columns = Number.POSITIVE_INFINITY): string[] {
  const width = widthOf(lead);
  return wrap(text, columns - width).map((line, index) => (index ? ' '.repeat(width) : lead) + line);
}
