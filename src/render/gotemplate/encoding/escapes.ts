import { checkLength } from '../limits.ts';

/** Pieces are joined now and then, since each takes many times the memory of its characters. */
const BATCH = 2000;

/** Replaces each match of a global pattern. It stops at the limit of length, since escapes can multiply a text. */
export function escaped(text: string, pattern: RegExp, escapeOf: (found: string) => string): string {
  let [result, from] = ['', 0];
  const pieces: string[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    pieces.push(text.slice(from, match.index), escapeOf(match[0]));
    from = pattern.lastIndex;
    if (pieces.length < BATCH) continue;
    result += pieces.splice(0).join('');
    checkLength(result.length);
  }
  return from ? result + pieces.join('') + text.slice(from) : text;
}

/** As JSON and TOML write a character that needs an escape. */
export function backslashed(character: string): string {
  const short = JSON.stringify(character).slice(1, -1);
  return short.length === 2 ? short : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
