/** The Go templates of an ApplicationSet. Follows `applicationset/utils` of Argo CD. */
import type { Mapping } from '../../../model/field.ts';
import { listFromYaml, mapFromYaml, reader } from '../../../render/gotemplate/encoding/readers.ts';
import { marshalYaml, withoutLastBreak } from '../../../render/gotemplate/encoding/yaml.ts';
import { TemplateError } from '../../../render/gotemplate/errors.ts';
import { fn, functionsOf, variadic } from '../../../render/gotemplate/function.ts';
import { BUILTINS } from '../../../render/gotemplate/functions/builtins.ts';
import { SPRIG } from '../../../render/gotemplate/functions/sprig/index.ts';
import { missingKeyOf, type Output, renderTemplate } from '../../../render/gotemplate/index.ts';
import { Integer, type Value } from '../../../render/gotemplate/values.ts';
import { normalize } from './parameters.ts';

/** `slugify [length [wholeWords]] name` */
function slugify(args: readonly Value[]): string {
  const [length, wholeWords] = args.slice(0, -1);
  const limit = length instanceof Integer ? Number(length.value) : 50;
  const name = args.at(-1);
  const slug = normalize(typeof name === 'string' ? name : '').replace(/[-.]+/g, '-');
  if (limit <= 0 || slug.length <= limit) return slug;
  const lastBreak = slug.lastIndexOf('-', limit);
  return slug.slice(0, wholeWords !== false && lastBreak > 0 ? lastBreak : limit);
}

const functions = functionsOf(BUILTINS, SPRIG, {
  normalize: fn(['string'], normalize),
  slugify: variadic([], 'any', slugify),
  toYaml: fn(['any'], (value) => withoutLastBreak(marshalYaml(value))),
  fromYaml: reader(mapFromYaml),
  fromYamlArray: reader(listFromYaml),
});

/** `strictKeys` is Go's `missingkey=error`. An error's `name` is the function or the dotted key that is missing. */
export function runGoTemplate(
  text: string,
  values: Mapping,
  strictKeys: boolean,
): Output | { error: TemplateError; name?: string } {
  try {
    return renderTemplate(text, values, { functions, missingKey: strictKeys ? 'error' : 'invalid' });
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return { error, name: error.subject ?? error.causes.map(missingKeyOf).find(Boolean) };
  }
}
