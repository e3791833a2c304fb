// Folds the schemas of many releases into one, which says when each part came and went.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';

export const mergeReleases = (releases, section) =>
  mergeEntries(releases.map((each) => ({ release: each.release, value: each[section] })));

/** Each of `versions` is a release and its schemas by name. */
function mergeEntries(versions) {
  const names = [...new Set(versions.flatMap(({ value }) => Object.keys(value ?? {})))].sort();
  return Object.fromEntries(
    names.map((name) => {
      const history = versions.map(({ release, value }) => ({ release, value: value?.[name] }));
      return [name, { ...mergeSchemas(history.filter(({ value }) => value)), ...spanOf(history) }];
    }),
  );
}

function spanOf(history) {
  const first = history.findIndex(({ value }) => value);
  const last = history.findLastIndex(({ value }) => value);
  return { since: first ? history[first].release : undefined, removed: history[last + 1]?.release };
}

/** Where releases disagree on a limit, the result takes what any of them takes. */
function mergeSchemas(versions) {
  const newest = versions.at(-1).value;
  const all = (keyword) => versions.map(({ value }) => value[keyword]);
  const historyOf = (keyword) => versions.map(({ release, value }) => ({ release, value: value[keyword] }));
  const merged = Object.keys(newest).map((keyword) => {
    const value = newest[keyword];
    switch (keyword) {
      case 'properties':
        return [keyword, mergeEntries(historyOf(keyword))];
      case 'items':
      case 'additionalProperties':
        return [keyword, mergeSchemas(historyOf(keyword).filter((version) => version.value))];
      case 'required': {
        const always = value?.filter((name) => all(keyword).every((names) => names?.includes(name)));
        return [keyword, always?.length ? always : undefined];
      }
      case 'enum':
        return [keyword, [...new Set(all(keyword).flatMap((values) => values ?? []))]];
      case 'x-kubernetes-validations':
        return [keyword, value.map((rule) => datedRule(rule, historyOf(keyword)))];
      default: {
        const isLimit = /^(pattern|min|max|exclusive)/.test(keyword);
        return [keyword, isLimit && all(keyword).some((other) => !isDeepStrictEqual(other, value)) ? undefined : value];
      }
    }
  });
  return Object.fromEntries(merged);
}

const datedRule = ({ rule, message }, history) => ({
  rule,
  message,
  ...spanOf(history.map(({ release, value }) => ({ release, value: value?.some((other) => other.rule === rule) }))),
});

/** A CRD spells a type out wherever it is used. This moves each repeated one into `definitions`. */
export function shareRepeats(sections, definitions) {
  const holdersIn = (schemas) =>
    Object.entries(schemas).flatMap(([key, schema]) => [...holdersBelow(schema), [schemas, key]]);
  const holdersBelow = (schema) => [
    ...holdersIn(schema.properties ?? {}),
    ...['items', 'additionalProperties'].flatMap((key) =>
      schema[key] ? [...holdersBelow(schema[key]), [schema, key]] : [],
    ),
  ];
  const textOf = ({ since, removed, ...schema }) => JSON.stringify(schema);
  const holders = sections.flatMap(holdersIn).filter(([holder, key]) => holder[key].properties);
  const texts = holders.map(([holder, key]) => textOf(holder[key]));
  const names = new Map();
  for (const [index, [holder, key]] of holders.entries()) {
    const text = texts[index];
    if (texts.indexOf(text) === texts.lastIndexOf(text)) continue;
    if (!names.has(text)) names.set(text, `${key}.${createHash('sha1').update(text).digest('hex').slice(0, 4)}`);
    const { since, removed, ...schema } = holder[key];
    definitions[names.get(text)] = schema;
    holder[key] = { $ref: names.get(text), since, removed };
  }
}
