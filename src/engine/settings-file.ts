/** Files that tell synclint what to do. A fault in one ends the run with its line. */

import { Ajv, type ErrorObject, type SchemaObject } from 'ajv';
import { unknownName } from '../base/spelling.ts';
import { SettingsError } from '../host/errors.ts';
import type { Field } from '../model/field.ts';
import { fieldAtPointer, keysInPointer } from '../model/field-path.ts';
import { attempt, Failure } from '../model/rendered.ts';
import { positionAt } from '../yaml/lines.ts';
import { YamlText } from '../yaml/locate.ts';
import { spanOf } from '../yaml/nodes.ts';
import { parseFile } from '../yaml/parse.ts';

const TYPE_NAMES: Readonly<Record<string, string>> = { array: 'a list', object: 'a mapping', boolean: 'true or false' };

export class SettingsFile {
  /** The documents that are not empty. */
  readonly documents: readonly Field[];
  readonly #name: string;
  readonly #yaml: YamlText;

  /** `name` is for messages, and `file` for origins. */
  constructor(text: string, name: string, file = name) {
    this.#name = name;
    // This dialect leaves `off` a string, and refuses a repeated key.
    const documents = attempt(() => parseFile(text, file, 'kustomize'));
    if (documents instanceof Failure) {
      const { line } = positionAt(text, documents.at.kind === 'text' ? documents.at.start : 0);
      throw new SettingsError(name, line, documents.message);
    }
    this.documents = documents.filter((document) => document.present);
    this.#yaml = new YamlText(text);
  }

  /** At the line of the field or, in a value of several lines, where it first has the identifier `name`. */
  error({ origin }: Field, message: string, name?: string): SettingsError {
    const located = origin.kind === 'yaml' ? this.#yaml.find(origin.document, origin.path) : undefined;
    const { text } = this.#yaml;
    const value = spanOf(located?.value);
    const offset = name && value ? text.slice(value.start, value.end).search(`(?<![\\w.])${name}\\b`) : -1;
    const start = value && offset >= 0 ? value.start + offset : spanOf(located?.key ?? located?.value)?.start;
    const { line } = positionAt(text, start ?? 0);
    return new SettingsError(this.#name, line, message);
  }

  /** A scalar as it is written: the version `2.10` is not the number 2.1. */
  written(field: Field): string {
    const { origin } = field;
    return (origin.kind === 'yaml' ? this.#yaml.scalar(origin.document, origin.path) : undefined) ?? field.text() ?? '';
  }

  validate(document: Field, schema: SchemaObject): void {
    const check = new Ajv({
      verbose: true,
      allowUnionTypes: true,
      validateSchema: false,
      meta: false,
      allErrors: true,
    }).compile(schema);
    const errors = check(document.value) ? [] : (check.errors ?? []);
    // A misspelt key gives two errors, an unknown key and a missing one. The first is the more helpful.
    const error = errors.find(({ keyword }) => keyword === 'additionalProperties') ?? errors[0];
    if (!error) return;
    const field = fieldAtPointer(document, error.instancePath);
    if (error.keyword !== 'additionalProperties') {
      throw this.error(field, `${keysInPointer(error.instancePath).join('.') || 'the file'} ${complaint(error)}`);
    }
    const key = String(error.params.additionalProperty);
    throw this.error(field.at(key), unknownName('key', key, Object.keys(error.parentSchema?.properties ?? {})));
  }
}

function complaint({ keyword, params, message, parentSchema }: ErrorObject): string {
  if (keyword === 'enum') return `must be one of ${params.allowedValues.join(', ')}`;
  if (keyword === 'required') return `needs the key "${params.missingProperty}"`;
  if (keyword === 'type')
    return `must be ${TYPE_NAMES[params.type] ?? `a ${String(params.type).replaceAll(',', ' or ')}`}`;
  return keyword === 'pattern' || keyword === 'const'
    ? `must be ${parentSchema?.description}`
    : (message ?? 'is not valid');
}
