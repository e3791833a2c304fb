/** What the `values.schema.json` of each chart says about a value. */
import { memoize } from '../../base/collections.ts';
import { decode } from '../../host/encoding.ts';
import { Field } from '../../model/field.ts';
import { fieldAtPointer } from '../../model/field-path.ts';
import { type Key, startOf } from '../../model/origin.ts';
import { isSchema } from '../../render/helm/chart/schema.ts';
import { EACH } from '../../render/helm/reads/paths.ts';
import { type ChartValue, holdersOf } from './releases.ts';

const parsed = memoize((bytes: Buffer): Field => {
  const at = startOf('values.schema.json');
  try {
    return new Field(JSON.parse(decode(bytes)), at);
  } catch {
    return new Field(undefined, at);
  }
});

/** Each part of a schema that may apply to a value, those of the innermost chart first. */
export const schemasOf = (value: ChartValue): Field[] =>
  holdersOf(value)
    .reverse()
    .flatMap(({ member, keys }) => {
      const file = member.chart.files.find(isSchema);
      if (!file) return [];
      const root = parsed(file.bytes);
      const step = (schemas: Field[], key: Key) =>
        withParts(
          schemas.map((schema) => below(schema, key)),
          root,
        );
      return keys.reduce(step, withParts([root], root));
    });

function below(schema: Field, key: Key): Field {
  const items = typeof key === 'number' || key === EACH ? schema.at('items').ifPresent() : undefined;
  return items ?? schema.at('properties', key).ifPresent() ?? schema.at('additionalProperties');
}

/** With what they refer to in the same file, and their alternatives. */
function withParts(schemas: readonly Field[], root: Field): Field[] {
  const found = new Map(schemas.map((schema) => [schema.value, schema]));
  for (const schema of found.values()) {
    const reference = schema.at('$ref').string();
    const parts = ['allOf', 'anyOf', 'oneOf'].flatMap((keyword) => schema.at(keyword).items());
    if (reference?.startsWith('#/')) parts.push(fieldAtPointer(root, reference));
    for (const part of parts) if (!found.has(part.value)) found.set(part.value, part);
  }
  return [...found.values()].filter(({ present }) => present);
}

export const keysInSchemas = (value: ChartValue): string[] =>
  schemasOf(value).flatMap((schema) =>
    schema
      .at('properties')
      .entries()
      .flatMap(([key, property]) => (property.value === false ? [] : key)),
  );

/** The scalars that the schemas list for a value. */
export const choicesInSchemas = (value: ChartValue): unknown[] =>
  schemasOf(value).flatMap((schema) => {
    const listed = [...schema.at('enum').items(), schema.at('const')].filter((each) => each.text() !== undefined);
    if (listed.length) return listed.map((each) => each.value);
    return [schema.at('type').value].flat().includes('boolean') ? [true, false] : [];
  });
