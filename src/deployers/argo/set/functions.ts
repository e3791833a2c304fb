/** The Go templates of an ApplicationSet. Follows `applicationset/utils` of Argo CD. */
import type { Mapping } from '../../../model/field.ts';
import { listFromYaml, mapFromYaml, reader } from '../../../render/gotemplate/encoding/readers.ts';
import { marshalYaml, withoutLastBreak } from '../../../render/gotemplate/encoding/yaml.ts';
import { CallError, TemplateError } from '../../../render/gotemplate/errors.ts';
import { fn, functionsOf, variadic } from '../../../render/gotemplate/function.ts';
import { BUILTINS } from '../../../render/gotemplate/functions/builtins.ts';
import { SPRIG } from '../../../render/gotemplate/functions/sprig/index.ts';
import { missingKeyOf, type Output, renderTemplate } from '../../../render/gotemplate/index.ts';
import type { Options } from '../../../render/gotemplate/run/state.ts';
import { describe, INT, Integer, int, stringList, type Value } from '../../../render/gotemplate/values.ts';
import { normalize } from './parameters.ts';

export type MissingKey = Options['missingKey'];

/** `slugify [length [wholeWords]] name`. Follows `SlugifyName`, and `Make` of gosimple/slug. */
function slugify(args: readonly Value[]): string {
  const [length = int(50), wholeWords = true] = args.slice(0, -1);
  const [name = ''] = args.slice(-1);
  if (typeof name !== 'string') throw new CallError(`it needs a string, and gets ${describe(name)}`);
  if (!(length instanceof Integer) || length.type !== INT) throw new CallError('its length must be of type int');
  if (typeof wholeWords !== 'boolean') throw new CallError('its second argument must be true or false');
  const limit = Number(length.value);
  if (!wholeWords && limit < 0) throw new CallError('its length is negative');
  const slug = normalize(name)
    .slice(0, wholeWords ? undefined : limit)
    .replace(/[-.]+/g, '-')
    .replace(/-$/, '');
  if (limit <= 0 || slug.length <= limit) return slug;
  const lastBreak = slug.lastIndexOf('-', limit);
  return slug.slice(0, lastBreak > 0 ? lastBreak : limit);
}

const functions = functionsOf(BUILTINS, SPRIG, {
  // Go's order is by chance, so a template that works cannot depend on it.
  keys: variadic([], 'dict', (maps) => stringList(maps.flatMap((map) => [...map.entries.keys()]))),
  normalize: fn(['string'], normalize),
  slugify: variadic([], 'any', slugify),
  toYaml: fn(['any'], (value) => withoutLastBreak(marshalYaml(value))),
  fromYaml: reader(mapFromYaml),
  fromYamlArray: reader(listFromYaml),
});

/** An error's `name` is the function or the dotted key that is missing. */
export function runGoTemplate(
  text: string,
  values: Mapping,
  missingKey: MissingKey,
): Output | { error: TemplateError; name?: string } {
  try {
    return renderTemplate(text, values, { functions, missingKey });
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return { error, name: error.subject ?? error.causes.map(missingKeyOf).find(Boolean) };
  }
}
