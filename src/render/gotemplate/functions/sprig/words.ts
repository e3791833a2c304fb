/** Follows `Masterminds/goutils`. Much of it takes each byte for a character, which garbles all but ASCII. */
import { join } from '../go/strings.ts';
import { decoded, fromLatin1, isSpace, toLatin1, toLower, toTitle, toUpper } from '../go/unicode.ts';

const DOTS = '...';

function abbreviateBytes(bytes: string, wanted: number, width: number): string {
  if (bytes.length <= width) return bytes;
  const kept = width - DOTS.length;
  const offset = Math.min(wanted, bytes.length - kept);
  if (offset <= 4) return bytes.slice(0, kept) + DOTS;
  return DOTS + (offset + kept < bytes.length ? abbreviateBytes(bytes.slice(offset), 0, kept) : bytes.slice(-kept));
}

/** Follows `AbbreviateFull`, for the widths that Sprig lets through. */
export const abbreviate = (text: string, offset: number, width: number): string =>
  width < (offset > 0 ? 7 : 4) ? text : fromLatin1(abbreviateBytes(toLatin1(text), offset, width));

export function deleteWhiteSpace(text: string): string {
  const bytes = toLatin1(text);
  return isSpace(bytes) ? bytes.replace(/\p{White_Space}/gu, '') : text;
}

export const initials = (text: string): string =>
  toLatin1(text)
    .split(/\p{White_Space}/u)
    .map((word) => word.charAt(0))
    .join('');

export const uncapitalize = (text: string): string => decoded(text).replace(/(?<!\P{White_Space})./gsu, toLower);

export const swapCase = (text: string): string =>
  decoded(text).replace(/([\p{Lu}\p{Lt}])|(?<!\P{White_Space})(\p{Ll})|\p{Ll}/gu, (letter, capital, first) =>
    capital ? toLower(letter) : first ? toTitle(letter) : toUpper(letter),
  );

/** Follows `WrapCustom`. */
export function wrap(text: string, wanted: number, lineBreak: string, breaksWords: boolean): string {
  const [bytes, width] = [toLatin1(text), Math.max(wanted, 1)];
  const lines: string[] = [];
  let at = 0;
  while (bytes.length - at > width) {
    if (bytes[at] === ' ') {
      at++;
      continue;
    }
    const space = bytes.slice(at, at + width + 1).lastIndexOf(' ');
    const end = space >= 0 ? at + space : breaksWords ? at + width : bytes.indexOf(' ', at + width);
    if (end < 0) break;
    lines.push(bytes.slice(at, end));
    at = bytes[end] === ' ' ? end + 1 : end;
  }
  lines.push(bytes.slice(at));
  return fromLatin1(join(lines, toLatin1(lineBreak || '\n')));
}
