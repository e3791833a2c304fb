/** Runs the patterns and CEL rules of a schema. Their engines are heavy, so import this module lazily. */
import { RE2JSSyntaxException } from 're2js';
import { getOrMake, memoize } from '../../base/collections.ts';
import { existsIn } from '../../kube/schema/bundled.ts';
import { RESOURCE_FIELDS } from '../../kube/schema/check.ts';
import type { LocatedValue, SchemaFault } from '../../kube/schema/faults.ts';
import type { Schema, Validation } from '../../kube/schema/schema.ts';
import { isMapping } from '../../model/field.ts';
import { isUnknown } from '../../model/unknown.ts';
import { compileCel, matches } from '../../tools/cel/program.ts';

const programs = new Map<string, ReturnType<typeof compileCel>>();

/** As on the server, rules run only on an object that is otherwise sound, since they take its types for granted. */
export function expressionFaults(located: LocatedValue, isSound: boolean, release: string | undefined): SchemaFault[] {
  const { value, schema } = located;
  if (!fitsPattern(located)) return [{ is: 'pattern', demand: `match ${schema.keywords.pattern}`, ...located }];
  // A rule that names `oldSelf` is for updates.
  const rules = schema.validations.filter(
    (each) => !each.rule.includes('oldSelf') && (!release || existsIn(release, each)),
  );
  if (!isSound || !rules.length) return [];
  const unreadable = new Set<string>();
  const self = visibleIn(value, schema, 'self', unreadable);
  const isBroken = ({ rule }: Validation) => {
    if ([...unreadable].some((name) => rule.includes(name))) return false;
    const program = getOrMake(programs, rule, () => compileCel(rule));
    // An error is no verdict: the server has functions that this engine lacks.
    const outcome = typeof program === 'function' ? program({ self }) : program;
    return 'value' in outcome && outcome.value === false;
  };
  return rules
    .filter(isBroken)
    .map(({ rule, message }) => ({ is: 'rule', message: String(message ?? rule).trim(), ...located }));
}

/** The server would have refused a CRD with a pattern that does not compile, and a JSON Schema may have one. */
const fitsPattern = memoize(({ value, schema }: LocatedValue): boolean => {
  const { pattern } = schema.keywords;
  try {
    return typeof pattern !== 'string' || typeof value !== 'string' || matches(value, pattern);
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return true;
    throw error;
  }
});

/** CEL sees these as timestamps, durations and bytes. */
const TYPED_FORMATS: readonly unknown[] = ['date', 'date-time', 'duration', 'byte'];
const RESERVED =
  /^(?:true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;
const ESCAPES: Readonly<Record<string, string>> = { __: 'underscores', '.': 'dot', '-': 'dash', '/': 'slash' };

/** Since Kubernetes 1.31 a reserved word may also stand as it is. */
const celNamesOf = (name: string): string[] =>
  RESERVED.test(name) ? [`__${name}__`, name] : [name.replace(/__|[./-]/g, (text) => `__${ESCAPES[text]}__`)];

/** What a rule sees of a value: its declared fields, with defaults. `unreadable` gets the names that hold a guess. */
function visibleIn(value: unknown, schema: Schema | undefined, name: string, unreadable: Set<string>): unknown {
  if (isUnknown(value) || TYPED_FORMATS.includes(schema?.format)) unreadable.add(name);
  if (!schema) return value;
  if (Array.isArray(value)) return value.map((item) => visibleIn(item, schema.items, name, unreadable));
  if (!isMapping(value)) return value;
  const written = Object.entries(value).filter(([, entry]) => entry !== null);
  const entries = Object.entries({ ...schema.defaults, ...Object.fromEntries(written) }).flatMap(([key, entry]) => {
    if (isUnknown(key)) unreadable.add(name);
    if (schema.values) return [[key, visibleIn(entry, schema.values, name, unreadable)]];
    const property = schema.property(key);
    if (key === 'metadata' && isMapping(entry) && isUnknown(entry.name)) unreadable.add(key);
    if (RESOURCE_FIELDS.has(key) && !property?.names.length)
      return [[key, visibleIn(entry, undefined, key, unreadable)]];
    return property ? celNamesOf(key).map((each) => [each, visibleIn(entry, property, each, unreadable)]) : [];
  });
  return Object.fromEntries(entries);
}
