/** Puts Ajv's errors into the words of Helm's validator, but without any value. */
import type { ErrorObject } from 'ajv';
import { groupBy } from '../../../../base/collections.ts';
import { isUnknown } from '../../../../model/unknown.ts';

export interface Breach {
  /** To the value, from the values of the schema's own chart. */
  readonly pointer: string;
  /** The key within that value that is at fault, if one is. */
  readonly key: string | undefined;
  readonly reason: string;
  readonly wantsValue: boolean;
}

/** These judge a whole value, so an unknown part of it may settle them. */
const WHOLE = ['anyOf', 'oneOf', 'if', 'not', 'contains', 'enum', 'const', 'uniqueItems', 'propertyNames'];

export function breachesIn(errors: readonly ErrorObject[]): Breach[] {
  const unsure = errors
    .filter(({ keyword, data }) => isUnknown(WHOLE.includes(keyword) ? JSON.stringify(data) : data))
    .map(({ instancePath }) => `${instancePath}/`);
  const sure = errors.filter(
    ({ instancePath, params }) =>
      !isUnknown(params.additionalProperty) && !unsure.some((path) => `${instancePath}/`.startsWith(path)),
  );
  const bySchema = groupBy(
    sure,
    ({ instancePath, schemaPath }) => `${instancePath} ${schemaPath.replace(/[^/]*$/, '')}`,
  );
  return [...bySchema.values()].flatMap((group) => {
    const byKeyword = groupBy(group.filter(isCause), ({ keyword }) => keyword);
    // Helm looks no further into a value that fails one of these.
    const decisive =
      byKeyword.get('type') ?? byKeyword.get('const') ?? byKeyword.get('enum') ?? byKeyword.get('format');
    return (decisive ? [decisive] : [...byKeyword.values()]).map(breachOf);
  });
}

/** The others say only that the errors beside them occurred. */
const isCause = ({ keyword, params, propertyName }: ErrorObject): boolean =>
  propertyName === undefined &&
  keyword !== 'anyOf' &&
  keyword !== 'if' &&
  (keyword !== 'oneOf' || params.passingSchemas);

function breachOf(errors: readonly [ErrorObject, ...ErrorObject[]]): Breach {
  const [{ keyword, instancePath, data }] = errors;
  const keys = errors.flatMap(({ params }): string[] => {
    const key =
      params.missingProperty ?? params.additionalProperty ?? params.unevaluatedProperty ?? params.propertyName;
    return key === undefined ? [] : [key];
  });
  const isMissing = 'missingProperty' in errors[0].params;
  return {
    pointer: instancePath,
    key: isMissing ? undefined : keys[0],
    reason: reasonOf(errors[0], keys.map(quote).join(', '), keys.length > 1),
    wantsValue: ['required', 'minLength', 'minItems'].includes(keyword) || (keyword === 'type' && data === null),
  };
}

const quote = (value: unknown): string => (typeof value === 'string' ? `'${value}'` : JSON.stringify(value));

const jsonTypeOf = (value: unknown): string =>
  value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;

function reasonOf({ keyword, params, schema, data }: ErrorObject, keys: string, isPlural: boolean): string {
  switch (keyword) {
    case 'type':
      return `got ${jsonTypeOf(data)}, want ${[schema].flat().join(' or ')}`;
    case 'required':
      return `missing ${isPlural ? 'properties' : 'property'} ${keys}`;
    case 'dependencies':
    case 'dependentRequired':
      return `properties ${keys} required, if ${quote(params.property)} exists`;
    case 'additionalProperties':
    case 'unevaluatedProperties':
      return `additional properties ${keys} not allowed`;
    case 'propertyNames':
      return `invalid propertyName ${keys}`;
    case 'enum':
      return `value must be ${params.allowedValues.length > 1 ? 'one of ' : ''}${params.allowedValues.map(quote).join(', ')}`;
    case 'const':
      return `value must be ${quote(schema)}`;
    case 'pattern':
      return `the value does not match pattern ${quote(schema)}`;
    case 'format':
      return `the value is not valid ${schema}`;
    case 'uniqueItems':
      return `items at ${Math.min(params.i, params.j)} and ${Math.max(params.i, params.j)} are equal`;
    case 'oneOf':
      return `oneOf failed, subschemas ${params.passingSchemas.join(', ')} matched`;
    case 'false schema':
      return 'no value is allowed here';
    default:
      return typeof schema === 'number' ? `${keyword}: want ${schema}` : `${keyword} failed`;
  }
}
