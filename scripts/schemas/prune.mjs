const KEYWORDS = new Set(
  `$ref type required enum default nullable pattern minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength
  minItems maxItems minProperties maxProperties x-kubernetes-int-or-string x-kubernetes-preserve-unknown-fields
  x-kubernetes-embedded-resource x-kubernetes-list-map-keys x-kubernetes-validations`.split(/\s+/),
);
const FORMATS = ['byte', 'date-time', 'int32', 'quantity'];

/** Every object has these, so a kind's schema need not repeat them. Nobody applies a status. */
const COMMON = ['apiVersion', 'kind', 'metadata', 'status'];

/** An OpenAPI schema without its prose, and without what src/kube/schema does not read. */
export function pruned(schema, isKind = false) {
  const { properties, items, additionalProperties, format } = schema;
  const result = Object.fromEntries(Object.entries(schema).filter(([keyword]) => KEYWORDS.has(keyword)));
  if (FORMATS.includes(format)) result.format = format;
  if (schema['x-kubernetes-list-type'] === 'set') result['x-kubernetes-list-type'] = 'set';
  if (items) result.items = pruned(items);
  if (additionalProperties) result.additionalProperties = pruned(additionalProperties);
  if (properties) {
    const own = Object.entries(properties).filter(([name]) => !isKind || !COMMON.includes(name));
    result.properties = Object.fromEntries(own.map(([name, property]) => [name, pruned(property)]));
  }
  if (isKind) result.required = result.required?.filter((name) => !COMMON.includes(name));
  return result;
}
