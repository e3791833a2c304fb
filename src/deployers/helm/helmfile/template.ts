import { dirname } from '../../../base/path.ts';
import { Field, isMapping, type Mapping } from '../../../model/field.ts';
import type { Path } from '../../../model/origin.ts';
import { buildFailure, type Failure } from '../../../model/rendered.ts';
import { isOpaque, unknownValue } from '../../../model/unknown.ts';
import { causedBy, listOf, mappingOf, mapStrings } from '../../../model/write.ts';
import { TemplateError } from '../../../render/gotemplate/errors.ts';
import type { Functions } from '../../../render/gotemplate/function.ts';
import { type Output, renderTemplate } from '../../../render/gotemplate/index.ts';
import { pathsFor } from '../../../scripts/shell/directories.ts';
import type { Excerpt } from '../../../scripts/shell/excerpt.ts';
import { YamlNode } from '../../../scripts/yaml-node.ts';
import type { Repository } from '../../../snapshot/repository.ts';
import type { Dialect } from '../../../yaml/dialects.ts';
import { parseValues, YamlError } from '../../../yaml/parse.ts';
import { helmfileFunctions } from './functions.ts';
import { mappingWithIntegers } from './integers.ts';
import { withGoTypes } from './typed.ts';

const MAX_LINE = 200;

const WITHOUT_FILES = helmfileFunctions(() => undefined);

/** `readFile` starts at `directory`. */
function functionsFor(repository: Repository, template: string, directory: string): Functions {
  if (!template.includes('readFile')) return WITHOUT_FILES;
  return helmfileFunctions((path) => {
    const [file] = pathsFor(path, [directory]);
    return file && repository.textOf(file);
  });
}

/** The YAML that a values file gives, each value with its place in the template. Throws a `Failure`. */
export const renderYaml = (repository: Repository, template: Excerpt, data: Mapping, dialect: Dialect): Field =>
  parsed(rendered(repository, dirname(template.origin.file), template, data), dialect).document;

/** The same for a part of a helmfile, or of one of its bases. */
export function renderHelmfile(repository: Repository, directory: string, template: Excerpt, data: Mapping): Field {
  const { document, node } = parsed(rendered(repository, directory, template, data), 'plain');
  const nodeAt = (path: Path) =>
    path.reduce<YamlNode | undefined>((at, key) => (typeof key === 'number' ? at?.items()[key] : at?.at(key)), node);
  return withGoTypes(document, (_field, path) => nodeAt(path)?.string());
}

const rendered = (repository: Repository, directory: string, template: Excerpt, data: Mapping): Excerpt =>
  template.text.includes('{{')
    ? renderExcerpt(template, data, functionsFor(repository, template.text, directory))
    : template;

function parsed(text: Excerpt, dialect: Dialect): { document: Field; node: YamlNode } {
  try {
    const value = parseValues(text.text, dialect).at(-1);
    const node = YamlNode.parse(text);
    return { document: withPlaces(value, node), node };
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    throw buildFailure(`does not give YAML: ${error.message}`, text.slice(error.offset, error.offset + 1).origin);
  }
}

function renderExcerpt(template: Excerpt, data: Mapping, functions: Functions): Excerpt {
  const output = run(template.text, data, functions);
  if (output instanceof TemplateError) {
    const { place } = output.frames.at(-1) ?? output;
    const { origin } = template.slice(place.start, place.end);
    throw buildFailure(`cannot be rendered: ${output.message}`, origin);
  }
  let lastLine = '';
  const parts = output.pieces.map(({ text, span }) => {
    const written = template.slice(span.start, span.end);
    const lineStart = () => template.text.slice(template.text.lastIndexOf('\n', span.start) + 1, span.start);
    const printed = isOpaque(text.trim()) && !lineStart().trim() ? asValueOf(lastLine, text.trim(), written) : text;
    if (printed.trim()) lastLine = (lastLine + printed).trimEnd().slice(-MAX_LINE).split('\n').at(-1) ?? '';
    return written.text === printed ? written : written.becomes(printed);
  });
  return template.slice(0, 0).concat(parts);
}

/**
 * An unknown value on a line of its own may stand for any YAML. It can be kept only as the whole value of the key
 * before it.
 */
function asValueOf(lastLine: string, word: string, written: Excerpt): string {
  if (/:( [|>][-+]?)?$/.test(lastLine)) return `\n${' '.repeat(lastLine.length)}${word}`;
  throw buildFailure('has a structure that depends on what is only known when it runs', written.origin);
}

function run(template: string, data: Mapping, functions: Functions): Output | TemplateError {
  try {
    return renderTemplate(template, mappingWithIntegers(data), { functions, missingKey: 'error' });
  } catch (error) {
    if (error instanceof TemplateError) return error;
    throw error;
  }
}

function withPlaces(value: unknown, node: YamlNode): Field {
  if (Array.isArray(value)) {
    const items = node.items();
    return listOf(
      value.map((item, index) => withPlaces(item, items[index] ?? node)),
      node.origin,
    );
  }
  if (!isMapping(value)) return new Field(value, node.origin);
  const entries = Object.entries(value).map(
    ([key, item]) => [key, withPlaces(item, node.entries().get(key) ?? node)] as const,
  );
  return mappingOf(entries, node.origin);
}

/** A string of a release, which is a template too. One that fails is unknown. */
export function renderString(
  repository: Repository,
  directory: string,
  field: Field,
  data: Mapping,
  onFailure: (failure: Failure) => void,
): Field {
  const text = field.string();
  if (!text?.includes('{{')) return field;
  const output = run(text, data, functionsFor(repository, text, directory));
  if (!(output instanceof TemplateError)) return causedBy(field, output.text);
  onFailure(buildFailure(`a string of a release cannot be rendered: ${output.message}`, field));
  return causedBy(field, unknownValue('{{…}}'));
}

/** helmfile fetches `ref+vault://…` and the like before Helm sees them. */
export const withoutSecrets = (values: Field): Field =>
  mapStrings(values, (text, field) =>
    /\b(secret)?ref\+\w+:\/\//.test(text) ? causedBy(field, unknownValue('ref+…')) : undefined,
  );
