/** Follows `printArg` and `printValue` of Go's `fmt`. A verb applies to each element of a map, slice or struct. */
import { stringOf } from '../../bytes.ts';
import { Declined } from '../../errors.ts';
import type { Call } from '../../function.ts';
import { checkLength } from '../../limits.ts';
import { ownString } from '../../show.ts';
import { Bytes, GoMap, Integer, Slice, type Struct, typeNameOf, type Value } from '../../values.ts';
import { spendOnWhole } from '../charges.ts';
import { hasHiddenState, itemsOf } from '../go/reflect.ts';
import { type Directive, formatInteger, formatNumber, formatString, pad } from './scalars.ts';

interface Printing {
  readonly directive: Directive;
  readonly call: Call;
  /** Go calls no `String` method while it reports a verb that does not fit. */
  readonly isErroring: boolean;
}

export function formatOperand(value: Value, directive: Directive, call: Call): string {
  const { verb } = directive;
  const printing = { directive, call, isErroring: false };
  if (value === null) return verb === 'T' || verb === 'v' ? pad('<nil>', directive) : `%!${verb}(<nil>)`;
  if (verb === 'T') return formatString(typeNameOf(value), { ...directive, verb: 's' }) ?? '';
  if (verb === 'p' && typeof value === 'object' && !(value instanceof Integer)) throw new Declined('the verb %p');
  // An index lets a format print one argument many times.
  spendOnWhole(value, call);
  return verb === 'p' || verb === 'w' ? badVerb(value, printing) : format(value, printing, 0);
}

function badVerb(value: Value, { directive, call }: Printing): string {
  const text = format(value, { directive: { ...directive, verb: 'v' }, call, isErroring: true }, 0);
  return `%!${directive.verb}(${typeNameOf(value)}=${text})`;
}

function format(value: Value, printing: Printing, depth: number): string {
  const { directive, call, isErroring } = printing;
  call.spend((typeof value === 'number' ? 20 : 1 / 2) + (directive.width + (directive.precision ?? 0)) / 40);
  if (value === null) return directive.isGoSyntax ? 'interface {}(nil)' : '<nil>';
  const own = isErroring || directive.isGoSyntax || !'vsxXq'.includes(directive.verb) ? undefined : ownString(value);
  return formatAsItsKind(own ?? value, printing, depth) ?? badVerb(value, printing);
}

function formatAsItsKind(value: NonNullable<Value>, printing: Printing, depth: number): string | undefined {
  const { directive } = printing;
  if (typeof value === 'string') return formatString(value, directive);
  if (typeof value === 'number') return formatNumber(value, directive);
  if (typeof value === 'boolean') return 'tv'.includes(directive.verb) ? pad(String(value), directive) : undefined;
  if (value instanceof Integer) return formatInteger(value, directive);
  if (value instanceof Bytes && 'sqxX'.includes(directive.verb)) return formatString(stringOf(value.buffer), directive);
  return formatComposite(value, printing, depth);
}

function formatComposite(value: Bytes | Slice | GoMap | Struct, printing: Printing, depth: number): string {
  const { isGoSyntax, namesFields } = printing.directive;
  const name = value instanceof Bytes && depth === 0 ? '[]byte' : typeNameOf(value);
  let length = 0;
  const inner = (part: Value) => {
    const text = format(part, printing, depth + 1);
    length += text.length;
    checkLength(length);
    return text;
  };
  const enclose = (open: string, parts: string[], close: string) =>
    isGoSyntax ? `${name.replace(/^\*/, '&')}{${parts.join(', ')}}` : open + parts.join(' ') + close;
  if (isGoSyntax && 'isNil' in value && value.isNil) return `${name}(nil)`;
  if (value instanceof Bytes || value instanceof Slice)
    return enclose('[', itemsOf(value, printing.call).map(inner), ']');
  if (value instanceof GoMap)
    return enclose(
      'map[',
      value.sorted().map(([key, entry]) => `${inner(key)}:${inner(entry)}`),
      ']',
    );
  if (hasHiddenState(value) || (value.type.isPointer && depth > 0))
    throw new Declined(`the inner form of a ${value.type.name}`);
  const fields = [...value.fields].map(([key, field]) => (isGoSyntax || namesFields ? `${key}:` : '') + inner(field));
  return enclose(value.type.isPointer ? '&{' : '{', fields, '}');
}
