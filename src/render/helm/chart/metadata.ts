/** `Chart.yaml` as Go's structs hold it. */
import { type Field, isMapping } from '../../../model/field.ts';
import { causedBy, listOf, withEntries } from '../../../model/write.ts';
import { showFloat } from '../../gotemplate/show.ts';
import type { ChartFile } from './file.ts';

/** Helm cleans a `line` of what cannot be printed, and leaves a `string` as it is. */
export type Shape = 'line' | 'string' | 'boolean' | 'any' | 'strings by key' | { readonly list: Shape } | StructShape;

export interface StructShape {
  readonly struct: string;
  /** In the order of their declaration. */
  readonly fields: readonly (readonly [key: string, goName: string, shape: Shape])[];
}

const MAINTAINER: StructShape = {
  struct: 'Maintainer',
  fields: [
    ['name', 'Name', 'line'],
    ['email', 'Email', 'line'],
    ['url', 'URL', 'line'],
  ],
};

export const DEPENDENCY: StructShape = {
  struct: 'Dependency',
  fields: [
    ['name', 'Name', 'line'],
    ['version', 'Version', 'line'],
    ['repository', 'Repository', 'line'],
    ['condition', 'Condition', 'line'],
    ['tags', 'Tags', { list: 'line' }],
    ['enabled', 'Enabled', 'boolean'],
    ['import-values', 'ImportValues', { list: 'any' }],
    ['alias', 'Alias', 'string'],
  ],
};

export const METADATA: StructShape = {
  struct: 'Metadata',
  fields: [
    ['name', 'Name', 'line'],
    ['home', 'Home', 'line'],
    ['sources', 'Sources', { list: 'line' }],
    ['version', 'Version', 'string'],
    ['description', 'Description', 'line'],
    ['keywords', 'Keywords', { list: 'line' }],
    ['maintainers', 'Maintainers', { list: MAINTAINER }],
    ['icon', 'Icon', 'line'],
    ['apiVersion', 'APIVersion', 'string'],
    ['condition', 'Condition', 'line'],
    ['tags', 'Tags', 'line'],
    ['appVersion', 'AppVersion', 'line'],
    ['deprecated', 'Deprecated', 'boolean'],
    ['annotations', 'Annotations', 'strings by key'],
    ['kubeVersion', 'KubeVersion', 'line'],
    ['dependencies', 'Dependencies', { list: DEPENDENCY }],
    ['type', 'Type', 'string'],
  ],
};

/** Throws a `Failure` if a file does not hold a mapping. */
export function metadataIn(chartFile: ChartFile, requirements: ChartFile | undefined): Field {
  const metadata = unmarshal(chartFile.mapping(), METADATA);
  const listed = requirements && unmarshal(requirements.mapping(), METADATA).at('dependencies').ifPresent();
  return listed ? withEntries(metadata, [['dependencies', listed]]) : metadata;
}

/**
 * Follows `Unmarshal` of sigs.k8s.io/yaml, and Helm's `sanitizeString`: a key may be in any case, and a number or
 * boolean becomes a string where one is wanted. What has the wrong type stays, for `checkChart` to refuse.
 */
export function unmarshal(field: Field, shape: Shape): Field {
  if (shape === 'line' || shape === 'string') {
    const text = typeof field.value === 'number' ? spell(field.value) : field.text();
    return text === undefined ? field : causedBy(field, shape === 'line' ? sanitize(text) : text);
  }
  if (typeof shape === 'object' && 'list' in shape) {
    const items = field.items().map((item) => unmarshal(item, shape.list));
    return items.length ? listOf(items, field) : field;
  }
  if (shape === 'any' || shape === 'boolean' || !isMapping(field.value)) return field;
  const entries = field.entries();
  if (shape === 'strings by key')
    return withEntries(
      field,
      entries.map(([key, child]) => [key, unmarshal(child, 'string')]),
    );
  // Go reads the keys in sorted order, so the last one wins.
  const keys = entries.map(([key]) => key).sort();
  return withEntries(
    field,
    shape.fields.flatMap(([key, , inner]) => {
      const written = keys.findLast((other) => other.toLowerCase() === key.toLowerCase());
      return written === undefined ? [] : [[key, unmarshal(field.at(written), inner)] as const];
    }),
  );
}

/** A fraction keeps only the digits that tell it from other 32-bit floats. */
function spell(number: number): string {
  if (Number.isInteger(number)) return String(number);
  const roundings = Array.from({ length: 9 }, (_, index) => Number(Math.fround(number).toPrecision(index + 1)));
  return showFloat(roundings.find((rounded) => Math.fround(rounded) === Math.fround(number)) ?? number);
}

const sanitize = (text: string): string => text.replace(/\p{White_Space}/gu, ' ').replace(/\p{C}/gu, '');
