import type { Span } from '../../../base/span.ts';
import { type Action, stringOf } from './actions.ts';
import type { Token } from './lexer.ts';

export interface ValueReference extends Span {
  readonly path: readonly string[];
}

const VALUES = /^(?:\$\w*)?(?:\.\w+)*?\.Values(?:\.(.+))?$/;

/** Each `.Values.a.b`, `(.Values.a).b` and `index .Values "a" "b"` in an action. A bare `.Values` is none. */
export function valuePathsIn({ tokens }: Action): ValueReference[] {
  return tokens.flatMap((token, index) => {
    const match = token.text.includes('.Values') ? VALUES.exec(token.text) : null;
    if (!match) return [];
    const isIndexed = ['index', 'get', 'hasKey'].includes(tokens[index - 1]?.text ?? '');
    const more = isIndexed ? literalsFrom(tokens, index + 1) : chainFrom(tokens, index + 1);
    const path = [...(match[1]?.split('.') ?? []), ...more];
    return path.length ? [{ start: token.start, end: token.end, path }] : [];
  });
}

function literalsFrom(tokens: readonly Token[], from: number): string[] {
  const keys: string[] = [];
  for (let key = stringOf(tokens[from]); key !== undefined; key = stringOf(tokens[from + keys.length])) keys.push(key);
  return keys;
}

function chainFrom(tokens: readonly Token[], from: number): string[] {
  const keys: string[] = [];
  for (let index = from; tokens[index]?.text === ')'; index += 2) {
    const next = tokens[index + 1];
    if (!next?.text.startsWith('.') || next.start !== tokens[index]?.end) break;
    keys.push(...next.text.slice(1).split('.'));
  }
  return keys;
}
