import { inert } from './escape.ts';

const CODES = {
  error: '1;31',
  warning: '1;33',
  note: '1;36',
  good: '1;32',
  strong: '1',
  frame: '34',
  removed: '31',
  added: '32',
};

export type Paint = (style: keyof typeof CODES, text: string) => string;

export const painter =
  (color: boolean): Paint =>
  (style, text) =>
    color && text ? `\u001b[${CODES[style]}m${text}\u001b[0m` : text;

const WIDE =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\u{1f300}-\u{1faff}\u{20000}-\u{3fffd}]/gu;

/** How many columns a terminal gives the text. */
export const widthOf = (text: string): number =>
  /[^ -~]/.test(text) ? [...text.replace(/\p{Mark}|\u200d/gu, '').replace(WIDE, '  ')].length : text.length;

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
