import { FAILSAFE_SCHEMA, type Schema, Type } from 'js-yaml';
import { fromBase64 } from '../base/text.ts';

/**
 * How plain scalars and repeated keys are read.
 *
 * | dialect | `yes`, `on` | `2024-01-02` | repeated key | a key before `<<` |
 * | --- | --- | --- | --- | --- |
 * | `kubectl`, also Helm and Argo CD | boolean | as written | the last wins | is overwritten |
 * | `kustomize` | string | `2024-01-02T00:00:00Z` | fails | stays |
 * | `plain`, for files that no deployer reads | string | as written | the last wins | stays |
 */
export type Dialect = 'kubectl' | 'kustomize' | 'plain';

const NUMBER_START = /^[-+.\d]/;
const NULL = /^(?:~|null|Null|NULL|)$/;
const TRUE = /^(?:true|True|TRUE)$/;
const FALSE = /^(?:false|False|FALSE)$/;
const OLD_TRUE = /^(?:true|True|TRUE|y|Y|yes|Yes|YES|on|On|ON)$/;
const OLD_FALSE = /^(?:false|False|FALSE|n|N|no|No|NO|off|Off|OFF)$/;
const INTEGER = /^[-+]?(?:0[xX][\da-fA-F]+|0[oO]?[0-7]+|0[bB][01]+|0|[1-9]\d*)$/;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;
const TIMESTAMP = /^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt ])(\d\d?):(\d\d?):(\d\d?)(\.\d{1,20})?(Z|[-+]\d\d:\d\d)?)?$/;

/** A number as Go's YAML libraries read it: `0644` is octal, `089` is 89, and `_` is ignored. */
function parseNumber(text: string): number | undefined {
  if (!NUMBER_START.test(text)) return undefined;
  const plain = text.replaceAll('_', '');
  if (INTEGER.test(plain)) {
    const magnitude = Number(plain.replace(/^[-+]/, '').replace(/^0(?=\d)/, '0o'));
    return plain.startsWith('-') ? 0 - magnitude : magnitude;
  }
  return FLOAT.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : undefined;
}

/** A timestamp as Go prints it, or `undefined` if Go would leave the text alone. */
function parseTimestamp(text: string): string | undefined {
  const [, year, month, day, separator, hour, minute, second, fraction = '', zone] = TIMESTAMP.exec(text) ?? [];
  if (!year || (separator && (separator === ' ') !== (zone === undefined))) return undefined;
  const two = (part = '0') => part.padStart(2, '0');
  const time = `${year}-${two(month)}-${two(day)}T${two(hour)}:${two(minute)}:${two(second)}`;
  if (!new Date(`${time}Z`).toJSON()?.startsWith(time)) return undefined;
  return `${time}${fraction.replace(/\.?0*$/, '')}${zone?.replace(/^.00:00$/, 'Z') ?? 'Z'}`;
}

/** `undefined` if the text is not of its type. */
type Parser = (text: string) => unknown;

const parseNull: Parser = (text) => (NULL.test(text) ? null : undefined);

const booleanOf =
  (yes: RegExp, no: RegExp): Parser =>
  (text) =>
    yes.test(text) ? true : no.test(text) ? false : undefined;

const scalar = (name: string, parse: Parser): Type =>
  new Type(`tag:yaml.org,2002:${name}`, {
    kind: 'scalar',
    resolve: (text: string | null) => parse(text ?? '') !== undefined,
    construct: (text: string | null) => parse(text ?? ''),
  });

/** Go's libraries pass over a tag that they do not know. With nothing after it, it is an empty string. */
const unknownTags = (['scalar', 'sequence', 'mapping'] as const).map(
  (kind) => new Type('', { kind, multi: true, construct: (value: unknown) => value ?? '' }),
);

function schema(parseBoolean: Parser, parseTime?: Parser): Schema {
  // js-yaml offers each plain scalar to each implicit type, so one type stands for all.
  const parsePlain: Parser = (text) => {
    if (NUMBER_START.test(text)) return parseNumber(text) ?? parseTime?.(text);
    return text.length > 'false'.length ? undefined : (parseBoolean(text) ?? parseNull(text));
  };
  const tagged = {
    null: parseNull,
    int: parseNumber,
    float: parseNumber,
    bool: parseBoolean,
    binary: fromBase64,
    ...(parseTime && { timestamp: parseTime }),
  };
  return FAILSAFE_SCHEMA.extend({
    implicit: [scalar('plain', parsePlain), scalar('merge', (text) => (text === '<<' ? text : undefined))],
    explicit: [...Object.entries(tagged).map(([name, parse]) => scalar(name, parse)), ...unknownTags],
  });
}

export const schemas: Readonly<Record<Dialect, Schema>> = {
  kubectl: schema(booleanOf(OLD_TRUE, OLD_FALSE)),
  kustomize: schema(booleanOf(TRUE, FALSE), parseTimestamp),
  plain: schema(booleanOf(TRUE, FALSE)),
};
