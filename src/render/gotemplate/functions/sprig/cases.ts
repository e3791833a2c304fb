/** Follows `huandu/xstrings` 1.5. */
import { Declined } from '../../errors.ts';
import { decoded, isSpace, isUpper, toLower, toUpper } from '../go/unicode.ts';

const isConnector = (character: string): boolean => character === '-' || character === '_' || isSpace(character);

/** Follows `ToPascalCase`. */
export function toPascalCase(text: string): string {
  const characters = [...decoded(text)];
  const first = characters.findIndex((character) => !isConnector(character));
  if (first < 0) return text + text.slice(-1);
  const result = characters.slice(0, first);
  let isInCapitals = false;
  for (let at = first; at < characters.length; at++) {
    const character = characters[at] ?? '';
    const startsWord = at === first || (isConnector(characters[at - 1] ?? '') && !isConnector(character));
    if (startsWord && at > first) result.pop();
    isInCapitals = (startsWord || isInCapitals) && isUpper(character);
    result.push(startsWord ? toUpper(character) : isInCapitals ? toLower(character) : character);
  }
  return result.join('');
}

const CHINESE = String.raw`\u3400-\u4d85\u4e00-\u9fcc\u{20000}-\u{2b81d}`;
const SMALL = String.raw`[^\P{L}\p{Lu}${CHINESE}]`;
const KINDS = {
  connector: String.raw`[-_\p{White_Space}]+`,
  punctuation: String.raw`\p{P}+`,
  capital: String.raw`\p{Lu}+(?=\p{Lu}${SMALL})|\p{Lu}{2,}|\p{Lu}${SMALL}*`,
  small: `${SMALL}+`,
  number: String.raw`\p{N}+`,
  other: String.raw`.(?:[^\p{White_Space}\p{L}\p{N}\p{P}]|(?=\P{N})[${CHINESE}])*`,
};
type Kind = keyof typeof KINDS;

const WORD = Object.values(KINDS)
  .map((source) => `(${source})`)
  .join('|');

interface Word {
  readonly kind: Kind;
  readonly text: string;
}

/** Follows `nextWord`. */
function wordsOf(text: string): Word[] {
  if (decoded(text).includes('\ufffd')) throw new Declined('a change of case in a text that is not UTF-8');
  const kinds = Object.keys(KINDS) as Kind[];
  return Array.from(text.matchAll(new RegExp(WORD, 'gsu')), ([word, ...groups]) => ({
    kind: kinds[groups.findIndex(Boolean)] ?? 'other',
    text: word,
  }));
}

/** Follows `camelCaseToLowerCase`. A number joins the word before it, unless small letters follow: `http2`, `http_2xx`. */
export function toLowerWords(text: string, connector: string): string {
  const words = wordsOf(text);
  const isBreak = (kind: Kind | undefined) => kind === 'connector' || kind === 'punctuation';
  let isInNumber = false;
  const spelled = words.map(({ kind, text: word }, at) => {
    const [before, after] = [words[at - 1]?.kind, words[at + 1]?.kind];
    const continuesNumber = isInNumber && (kind === 'small' || kind === 'number');
    const endsWord = kind === 'number' && after !== 'small';
    isInNumber = continuesNumber || kind === 'number';
    if (kind === 'connector') return connector.repeat(word.length);
    const isJoined = at === 0 || isBreak(before) || isBreak(kind) || continuesNumber || endsWord;
    return (isJoined ? '' : connector) + (kind === 'capital' ? word.replace(/\p{Lu}/gu, toLower) : word);
  });
  return spelled.join('');
}
