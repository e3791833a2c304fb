/** Reads an Alert's patterns as Go does. The library is heavy, so import this module lazily. */
import { RE2JS, RE2JSSyntaxException } from 're2js';

export interface Pattern {
  /** Why Go refuses it. */
  readonly error: string | undefined;
  /** `lines` when only a message of several lines gets past it, as with `^.*$`. */
  readonly matchesAll: 'messages' | 'lines' | undefined;
  readonly ignoresCase: boolean;
  /** What each alternative looks for, without anchors and the `.*` around it. */
  readonly phrases: readonly string[];
}

/** Texts with so little in common that only a pattern for everything matches them all. */
const PROBES = ['a', 'Z', '7', ' ', '/', 'Reconciliation finished in 1.2s, next run in 10m0s'];
const MAX_ALTERNATIVES = 256;
/** Stands for a part of a pattern that is not plain text. */
const OPAQUE = '\0';

export function readPattern(source: string): Pattern {
  const ignoresCase = /\(\?[msU]*i/.test(source);
  try {
    const compiled = RE2JS.compile(source);
    const matches = (message: string) => compiled.matcher(message).find();
    const breadth = matches('a\nb') ? 'messages' : 'lines';
    return {
      error: undefined,
      matchesAll: PROBES.every(matches) ? breadth : undefined,
      ignoresCase,
      phrases: alternativesOf(source).map(phraseOf),
    };
  } catch (error) {
    const reason = error instanceof RE2JSSyntaxException ? error.message.replace('error parsing regexp: ', '') : '';
    // Go knows more names for Unicode classes than the library does.
    const isCertain = reason && !/class range: `\\p/i.test(reason);
    return { error: isCertain ? reason : undefined, matchesAll: undefined, ignoresCase, phrases: [OPAQUE] };
  }
}

/** `a(b|c)|d` gives `ab`, `ac` and `d`. A pattern that is too intricate for that is left as one opaque alternative. */
function alternativesOf(source: string): string[] {
  const plain = source.replace(/\\.|\[\^?\]?(?:\\.|[^\]\\])*\]/gs, simplified).replace(/\(\?[imsU-]+\)/g, '');
  const done: string[] = [];
  const pending = [`(${plain})`];
  for (const pattern of pending) {
    const group = /\((?:\?[imsU-]*:|\?P?<\w+>)?([^()]*)\)/.exec(pattern);
    if (!group) {
      done.push(pattern);
      continue;
    }
    const [before, after] = [pattern.slice(0, group.index), pattern.slice(group.index + group[0].length)];
    const choices = (group[1] ?? '').split('|');
    if (/^[*+?{]/.test(after) || pending.length + choices.length > MAX_ALTERNATIVES) return [OPAQUE];
    pending.push(...choices.map((choice) => before + choice + after));
  }
  return [...new Set(done)];
}

/** An escape or a character class, as text without any operator in it. */
function simplified(token: string): string {
  if (/^\\[bAz]$/.test(token)) return '';
  return /^\\[s ]$/.test(token) ? ' ' : OPAQUE;
}

const phraseOf = (alternative: string): string =>
  alternative.replace(/^\^?(\.\*\??)*/, '').replace(/(\.\*\??)?\$?$/, '');
