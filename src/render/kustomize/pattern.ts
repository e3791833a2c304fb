import type { Field } from '../../model/field.ts';
import { Declined } from './declined.ts';

const MAX_TEXT = 512;
const MAX_REPEATS = 3;
const MAX_GROUPS = 4;
/** Repeated groups, counted repeats, and what Go and JavaScript read differently. */
const UNSUPPORTED = /\)[*+{]|\{\d|\(\?(?!:)|\[:|\[\^?\]|\\[^dwsDWS\W]/;

export const isLiteral = (pattern: string): boolean => !/[\\^$.*+?()[\]{}|]/.test(pattern);

/** Tests with one of Go's regular expressions. JavaScript's engine backtracks, so what could blow up is declined. */
export function patternTest(
  source: string,
  at: Field,
  wrap = (body: string) => `^(?:${body})$`,
): (text: string) => boolean {
  const declined = () => new Declined(`the regular expression ${source}`, at);
  const bare = source.replace(/\\.|\[[^\][]*\]/g, 'x');
  const groups = bare.split('(').length - 1;
  // Alternatives are tried one after another, so their repeats do not multiply.
  const runs = groups === 0 || /^\([^()]*\)$/.test(bare) ? bare.split('|') : [bare];
  const repeats = runs.reduce((most, run) => Math.max(most, run.match(/[*+]|(?<![(*+])\?/g)?.length ?? 0), 0);
  if (UNSUPPORTED.test(source) || repeats > MAX_REPEATS || groups > MAX_GROUPS) throw declined();
  let expression: RegExp;
  try {
    expression = new RegExp(wrap(source));
  } catch {
    throw declined();
  }
  return (text) => {
    if (repeats && text.length > MAX_TEXT) throw declined();
    return expression.test(text);
  };
}
