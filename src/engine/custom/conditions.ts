/** The two ways to write a custom rule's condition. Both run patterns on RE2, which cannot be made to hang. */

import { Ajv, type ErrorObject, type SchemaObject } from 'ajv';
import { RE2JS } from 're2js';
import { uniqueBy } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import { fieldAtPointer } from '../../model/field-path.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Path } from '../../model/origin.ts';
import { compileCel, variablesIn } from '../../tools/cel/program.ts';

interface Breach {
  readonly field: Field;
  /** What the schema or the evaluator says. */
  readonly detail: string;
}

/** `self` is the object, or one item of the rule's `each`. */
export type Condition = (self: Field, object: KubeObject) => Breach[];

const PATH_SEGMENT = String.raw`\.\??([\w-]+)(?![\w-]*\()|\[(?:(\d+)|"([^"]+)"|'([^']+)')\]`;

/** Reads `spec.containers[0]` or `metadata.labels["a.io/b"]`. */
export const parsePath = (text: string): Path =>
  [...text.replace(/^\w/, '.$&').matchAll(new RegExp(PATH_SEGMENT, 'g'))].map(([, name, index, double, single]) =>
    index === undefined ? (name ?? double ?? single ?? '') : Number(index),
  );

const re2 = Object.assign(
  (pattern: string) => {
    const compiled = RE2JS.compile(pattern);
    return { test: (text: string) => compiled.matcher(text).find(), toString: () => pattern };
  },
  { code: 're2' },
);

/** Throws if the schema is not valid. */
export function schemaCondition(schema: SchemaObject): Condition {
  const options = {
    allErrors: true,
    strictTypes: false,
    strictTuples: false,
    validateFormats: false,
    code: { regExp: re2 },
  };
  const check = new Ajv(options).compile({ ...schema, $async: undefined } as SchemaObject);
  return (self) => {
    const errors = check(self.value) ? [] : (check.errors ?? []);
    // Ajv reports a failed choice together with each of its alternatives, and a failed branch together with its `if`.
    // Only the choice and the branch are kept.
    const isAlternative = ({ schemaPath }: ErrorObject) => /\/(anyOf|oneOf)\/\d+\/|\/contains\//.test(schemaPath);
    const breaches = errors
      .filter((error) => error.keyword !== 'if' && !isAlternative(error))
      .map(({ instancePath, params, message }) => {
        const key: unknown = params.missingProperty ?? params.additionalProperty;
        const parent = fieldAtPointer(self, instancePath);
        return {
          pointer: `${instancePath}/${key}`,
          field: typeof key === 'string' ? parent.at(key) : parent,
          detail: message ?? '',
        };
      });
    return uniqueBy(breaches, ({ pointer }) => pointer);
  };
}

export const CEL_VARIABLES = ['object', 'self'];

/** The first name in an expression that nothing gives a value. */
export const unknownVariableIn = (source: string): string | undefined =>
  variablesIn(source).find((name) => !CEL_VARIABLES.includes(name));

/** Throws if the expression does not parse. An expression that cannot be evaluated does not hold. */
export function celCondition(source: string): Condition {
  const program = compileCel(source);
  if ('error' in program) throw new Error(program.error);
  // The finding points at the last field that the expression names, since those before it are mostly guards.
  const [, root, segments = ''] =
    [...source.matchAll(new RegExp(`\\b(object|self)((?:${PATH_SEGMENT})+)`, 'g'))].at(-1) ?? [];
  const path = parsePath(segments);
  return (self, object) => {
    const outcome = program({ object: object.value, self: self.value });
    if ('value' in outcome && outcome.value === true) return [];
    const detail =
      'error' in outcome ? outcome.error : outcome.value === false ? 'is false' : 'does not give true or false';
    return [{ field: (root === 'object' ? object : self).at(...path), detail }];
  };
}
