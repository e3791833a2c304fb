// The API server does not check built-in kinds against its OpenAPI document, which calls fields required that may be
// left out. So each `required` and `enum` is tried on the server, and kept only if the server complains of it.

const BOGUS = 'Bogus';

/** `stored` are the kinds, each with its schema and the URL to which it is posted. */
export async function keepEnforced(server, stored, definitions) {
  const resolve = (schema) => definitions[schema.$ref] ?? schema;
  const places = stored.flatMap((kind) =>
    [...structsIn(kind.schema, [], resolve)].map((place) => ({ kind, ...place })),
  );
  const required = new Map(places.map(({ schema }) => [schema, new Set()]));
  const enums = new Map(places.flatMap(({ schema }) => enumsOf(schema)).map(({ schema }) => [schema, false]));
  for (const { kind, path, schema } of places) {
    const complaints = (value) => complaintsOf(server, kind, path, value);
    const untried = demandsOf(schema, resolve).filter(([name]) => !required.get(schema).has(name));
    const causes = untried.length ? await complaints({}) : [];
    for (const demand of untried) if (causes.some(isAbout([...path, ...demand]))) required.get(schema).add(demand[0]);
    for (const { schema: choices, value } of enumsOf(schema).filter((each) => !enums.get(each.schema)))
      enums.set(
        choices,
        (await complaints(value)).some(({ message }) => message.includes(BOGUS)),
      );
  }
  for (const [schema, names] of required) schema.required = [...names];
  for (const [schema, isEnforced] of enums) if (!isEnforced) delete schema.enum;
}

function* structsIn(written, path, resolve) {
  const schema = resolve(written);
  if (schema.items) yield* structsIn(schema.items, [...path, 0], resolve);
  if (!schema.properties) return;
  yield { schema, path };
  for (const [name, property] of Object.entries(schema.properties))
    yield* structsIn(property, [...path, name], resolve);
}

/** The paths that may be required. A `spec` never is on paper, but the server misses its fields when it is left out. */
const demandsOf = ({ required = [], properties: { spec = {} } }, resolve) => [
  ...required.map((name) => [name]),
  ...(resolve(spec).required ?? []).map((name) => ['spec', name]),
];

/** Each enum of a struct, with a value of the struct that breaks it. The server stops at an empty `path` or `name`. */
function enumsOf({ required = [], properties }) {
  const texts = required.filter((name) => properties[name]?.type === 'string').map((name) => [name, 'probe']);
  return Object.entries(properties)
    .filter(([, property]) => (property.items ?? property).enum)
    .map(([name, property]) => ({
      schema: property.items ?? property,
      value: { ...Object.fromEntries(texts), [name]: property.items ? [BOGUS] : BOGUS },
    }));
}

/** What the server finds wrong with an object that holds nothing but `value`. It names every fault at once. */
async function complaintsOf(server, { apiVersion, kind, url }, path, value) {
  const content = path.reduceRight((inner, key) => (key === 0 ? [inner] : { [key]: inner }), value);
  const object = { apiVersion, kind, metadata: { name: 'probe' }, ...content };
  const { body } = await server.send('POST', `${url}?dryRun=All`, object);
  return body.details?.causes ?? [];
}

/** The server often leaves out the index of an item. */
const isAbout =
  (path) =>
  ({ field = '' }) =>
    `${field.replace(/\[\d+\]/g, '')}.`.startsWith(`${path.filter((key) => key !== 0).join('.')}.`);
