/** Makes up values. */

import { getOrMake } from '../../../base/collections.ts';
import { jsonSchemaDialect, Schema } from '../../../kube/schema/schema.ts';
import { type Field, isMapping, type Mapping } from '../../../model/field.ts';
import type { Key, Path } from '../../../model/origin.ts';
import { isSchema } from '../chart/schema.ts';
import { templatesOfRelease } from '../engine/templates.ts';
import type { Release } from '../release/release.ts';
import { landingOf } from './landing.ts';
import { Use, usesIn } from './uses.ts';
import { isSecond, keysFor, wordFor } from './words.ts';

export type Shape = 'map' | 'list' | 'string' | 'number' | 'boolean';

/** What Helm gives each template. A template that looks for one of these in a value has the wrong dot. */
export const BUILT_IN = /^(?:Values|Release|Chart|Capabilities|Template|Files|Subcharts)$/;

const MAX_SCALARS = 200;
const NUMERIC_NAME = /(?:^port|Port|[rR]eplicas|Seconds|Count|[wW]eight)$/;
const SHAPES = {
  object: 'map',
  array: 'list',
  string: 'string',
  integer: 'number',
  number: 'number',
  boolean: 'boolean',
} as const;
const UNUSED = new Use();

/** All that tells of one value. */
interface Clues {
  readonly path: Path;
  readonly use: Use;
  /** Its default. */
  readonly usual: Field;
  /** Its part of `values.schema.json`, or of the schema of the field that it lands in. */
  readonly schema: Schema | undefined;
}

export class Samples {
  readonly #uses: Use;
  readonly #defaults: Field;
  readonly #schema: Schema | undefined;
  readonly #made = new Map<string, unknown>();

  constructor(release: Release) {
    this.#uses = usesIn(templatesOfRelease(release));
    this.#defaults = release.effective;
    this.#schema = schemaOf(release);
  }

  /** A value that counts as true, of the given shape or else of the likeliest. */
  at(path: Path, shape?: Shape): unknown {
    return getOrMake(this.#made, JSON.stringify([shape, path]), () => sample(this.#cluesAt(path), shape));
  }

  /** One of each form that a template could expect, the likeliest first. */
  formsAt(path: Path): unknown[] {
    const clues = this.#cluesAt(path);
    const [one, two] = keysFor(path);
    const likeliest = sample(clues);
    // A string of YAML is not what anyone gives where the default is a map or a list.
    const scalars =
      typeof clues.usual.value === 'object' && clues.usual.present && !clues.use.hints.has('text')
        ? []
        : [wordFor(path), 1, `${one}: a\n${two}: a`, `- ${one}: a\n- ${two}: a`];
    const forms = [
      likeliest,
      sample(clues, 'map'),
      sample(clues, 'list'),
      { [one]: 'a', [two]: 'b' },
      [{ [one]: 'a' }, { [two]: 'b' }],
      [one, two],
      ...scalars,
    ];
    return [...new Map(forms.map((form) => [JSON.stringify(form), form])).values()];
  }

  /** The strings that the templates compare a value with, or that its schema allows. */
  choicesAt(path: Path): unknown[] {
    const { use, schema } = this.#cluesAt(path);
    return [...enumOf(schema), ...use.choices];
  }

  /** Whether the defaults show that a number or a boolean belongs here. */
  isTypedAt(path: Path): boolean {
    return /^(?:number|boolean)$/.test(typeof this.#defaults.at(...path).value);
  }

  /** Whether a template ranges over it with a variable that is named for a key, and not for an index. */
  isKeyedAt(path: Path): boolean {
    const use = this.#uses.at(path);
    return use?.items !== undefined && use.hints.has('map');
  }

  #cluesAt(path: Path): Clues {
    return {
      path,
      use: this.#uses.at(path) ?? UNUSED,
      usual: this.#defaults.at(...path),
      schema: this.#schema?.at(...path) ?? this.#landingAbove(path),
    };
  }

  /** A part of a value lands where the whole does. */
  #landingAbove(path: Path): Schema | undefined {
    for (let length = path.length - 1; length > 0; length--) {
      const printedBy = this.#uses.at(path.slice(0, length))?.printedBy;
      if (printedBy?.length) return landingOf(printedBy)?.at(...path.slice(length));
    }
    return undefined;
  }
}

function schemaOf({ chart }: Release): Schema | undefined {
  try {
    const root: unknown = JSON.parse(chart.files.find(isSchema)?.text ?? 'null');
    return root ? new Schema(root, jsonSchemaDialect(root)) : undefined;
  } catch {
    return undefined;
  }
}

const enumOf = (schema: Schema | undefined): unknown[] =>
  Array.isArray(schema?.keywords.enum) ? schema.keywords.enum.filter(Boolean) : [];

function shapeOf(clues: Clues): Shape {
  const {
    use,
    usual: { value },
    schema,
  } = clues;
  const { hints } = use;
  const [type] = schema?.types ?? [];
  if (use.fields.size) return 'map';
  if (Array.isArray(value)) return 'list';
  if (use.items) return hints.has('map') || (isMapping(value) && !hints.has('list')) ? 'map' : 'list';
  if (hints.has('yaml') && (type === 'array' || type === 'object')) return SHAPES[type];
  if (isMapping(value)) return hints.has('list') ? 'list' : 'map';
  if (typeof value === 'boolean') return 'boolean';
  if (typeof value === 'number') return 'number';
  return type ? SHAPES[type] : shapeByUse(clues);
}

function shapeByUse({ path, use: { hints, choices }, usual: { value } }: Clues): Shape {
  if (hints.has('list')) return 'list';
  if (hints.has('map') || (hints.has('yaml') && value !== '')) return 'map';
  if (hints.has('number') || NUMERIC_NAME.test(String(path.at(-1)))) return 'number';
  return hints.size || choices.size || value === '' ? 'string' : 'boolean';
}

/** `room` is about how many scalars it may hold, since a schema can refer to itself. */
function sample(given: Clues, wanted?: Shape, room = MAX_SCALARS): unknown {
  const isTold = given.schema?.names.length || given.schema?.items?.types.length;
  const clues = isTold ? given : { ...given, schema: landingOf(given.use.printedBy) ?? given.schema };
  const { path, use, schema } = clues;
  const shape = room < 1 ? 'string' : (wanted ?? shapeOf(clues));
  if (shape === 'list' || shape === 'map') return (shape === 'list' ? listOf : mapOf)(clues, room);
  if (shape === 'boolean') return true;
  if (shape === 'number') return Math.max(Number(schema?.keywords.minimum) || 0, isSecond(path) ? 2 : 1);
  if (use.hints.has('lines')) return linesFor(path, schema);
  return enumOf(schema)[0] ?? [...use.choices].find(Boolean) ?? (use.hints.has('version') ? '1.99.0' : wordFor(path));
}

const below = ({ path, use, usual, schema }: Clues, key: Key): Clues => ({
  path: [...path, key],
  use: use.at([key]) ?? UNUSED,
  usual: usual.at(key),
  schema: schema?.at(key),
});

/** The template hands its entries on, and does not look into them. */
const isOpaque = ({ items }: Use): boolean => !items?.hints.size && !items?.fields.size;

function listOf(clues: Clues, room: number): unknown[] {
  const { use, schema } = clues;
  const shape = isOpaque(use) && !schema?.items?.types.length ? (use.hints.has('list') ? 'string' : 'map') : undefined;
  return [0, 1].map((index) => sample(below(clues, index), shape, room / 2));
}

function mapOf(clues: Clues, room: number): Mapping {
  const { path, use, schema } = clues;
  if (schema?.values?.format === 'quantity') return { cpu: '1', memory: '1Gi' };
  const names = use.items ? [] : namesOf(clues);
  const keys = names.length ? names : typeof path.at(-1) === 'number' ? [wordFor(path)] : keysFor(path);
  const isPlain = !names.length && isOpaque(use) && !schema?.values?.names.length;
  const share = room / Math.max(keys.length, 2);
  return Object.fromEntries(
    keys.map((key, index) => [key, isPlain ? 'ab'[index] : sample(below(clues, key), undefined, share)]),
  );
}

function linesFor(path: Path, schema: Schema | undefined): string {
  const dash = schema?.types[0] === 'array' ? '- ' : '';
  return keysFor(path)
    .map((key) => `${dash}${key}: a`)
    .join('\n');
}

/** The fields that are needed. The optional ones have branches of their own. */
function namesOf({ use, schema }: Clues): string[] {
  const read = [...use.fields].filter(([name]) => !BUILT_IN.test(name));
  const needed = [
    ...read.flatMap(([name, { isOptional }]) => (isOptional && name !== 'name' ? [] : name)),
    ...(schema?.required ?? []),
  ];
  if (read.length) return [...new Set(needed.length ? needed : read.slice(0, 1).map(([name]) => name))];
  const names = schema?.names ?? [];
  const scalars = names.filter((name) => !/^(?:object|array)$/.test(schema?.property(name)?.types[0] ?? ''));
  const usual = ['name', 'key', 'value'].filter((name) => scalars.includes(name));
  return [...new Set([...needed, ...usual, ...scalars])].slice(0, Math.max(needed.length, 2));
}
