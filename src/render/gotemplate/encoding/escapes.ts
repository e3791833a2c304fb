import { checkLength } from '../limits.ts';

/** Replaces each match of a global pattern. It stops at the limit of length, since escapes can multiply a text. */
export function escaped(text: string, pattern: RegExp, escapeOf: (found: string) => string): string {
  let [result, from] = ['', 0];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    result += text.slice(from, match.index) + escapeOf(match[0]);
    from = pattern.lastIndex;
    checkLength(result.length);
  }
  return result + text.slice(from);
}

/** As JSON and TOML write a character that needs an escape. */
export function backslashed(character: string): string {
  const short = JSON.stringify(character).slice(1, -1);
  return short.length === 2 ? short : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
