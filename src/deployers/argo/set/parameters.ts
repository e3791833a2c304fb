import { isMapping, type Mapping } from '../../../model/field.ts';
import type { Labelled } from '../../../model/origin.ts';
import { isOpen, OPEN, STRINGS, showData } from '../../../render/gotemplate/data.ts';

/** What a generator gives for one Application. Without `goTemplate`, `values` is flat and its keys are dotted. */
export interface Parameters {
  readonly values: Mapping;
  readonly elements: readonly Labelled[];
  /** The files that were read for it. */
  readonly inputs: readonly string[];
  /** It stands in for sets that cannot be seen, or may not be generated at all. */
  readonly placeholder: boolean;
  /** A placeholder that may not be generated even if every server gives an answer. */
  readonly conditional: boolean;
  /** It comes from files that are only taken to be those of the generator's repository. */
  readonly assumed: boolean;
  /** Set on an override that `merge` uses only if an unseen set has its key. These are that set's known values. */
  readonly overrides?: Mapping | undefined;
}

export const parameters = (values: Mapping, parts: Partial<Parameters> = {}): Parameters => ({
  values,
  elements: [],
  inputs: [],
  placeholder: false,
  conditional: false,
  assumed: false,
  ...parts,
});

/** `base`, with every other key unknown. */
export const opened = (base: Parameters): Parameters => ({
  ...base,
  values: { ...base.values, [OPEN]: true },
  placeholder: true,
});

/** `set`, marked as one that may not be generated if `isDoubtful`. */
export const doubted = (set: Parameters, isDoubtful = true): Parameters =>
  isDoubtful ? { ...set, placeholder: true, conditional: true } : set;

export const placeholder = (): Parameters => opened(parameters({}));

/** Argo CD renders nothing with an empty set, so braces stay as they are written. */
export const isEmpty = (values: Mapping): boolean => !isOpen(values) && !Object.keys(values).length;

/**
 * What a text is rendered with, in turn, under these sets of nested matrices. A placeholder may have any key or lack
 * it, so with one among them the text is rendered once, with all that is known.
 */
export const scopesOf = (sets: readonly Parameters[]): Mapping[] =>
  sets.some((set) => set.placeholder)
    ? [opened(sets.reduceRight((inner, outer) => combined(inner, outer))).values]
    : sets.map(({ values }) => values);

/** Both sets in one. Where they differ, `strong` wins. */
export const combined = (weak: Parameters, strong: Parameters): Parameters => ({
  values: overlaid(weak.values, strong.values),
  elements: [...weak.elements, ...strong.elements],
  inputs: [...weak.inputs, ...strong.inputs],
  placeholder: weak.placeholder || strong.placeholder,
  conditional: weak.conditional || strong.conditional,
  assumed: weak.assumed || strong.assumed,
  overrides: weak.overrides ?? strong.overrides,
});

/** As mergo does it. The result is a map of strings only if both are. */
export function overlaid(weak: Mapping, strong: Mapping): Mapping {
  const result: Record<string | symbol, unknown> = { ...weak, ...strong };
  if ([weak, strong].some((map) => !(STRINGS in map) && !isEmpty(map))) delete result[STRINGS];
  for (const [key, value] of Object.entries(strong)) {
    const below = isMapping(value) && Object.hasOwn(weak, key) ? weak[key] : undefined;
    if (isMapping(value) && isMapping(below)) result[key] = overlaid(below, value);
  }
  return result;
}

/** The dotted key at which mergo would put a value of any type into a map of strings, which panics. */
export function typeClash(weak: Mapping, strong: Mapping): string | undefined {
  for (const [key, value] of Object.entries(strong)) {
    const below = Object.hasOwn(weak, key) ? weak[key] : undefined;
    if (!isMapping(value) || !isMapping(below)) continue;
    if (STRINGS in below && !(STRINGS in value) && !isEmpty(below) && !isEmpty(value)) return key;
    const inner = typeClash(below, value);
    if (inner) return `${key}.${inner}`;
  }
  return undefined;
}

/** Every scalar as text, under its dotted path. So is each map or list that `isLeaf`. */
export function flattened(values: Mapping, isLeaf?: (container: object) => boolean): Record<string, string> {
  const flat: Record<string, string> = {};
  const visit = (container: object, prefix: string) => {
    for (const [key, item] of Object.entries(container)) {
      if (typeof item === 'object' && item && !isLeaf?.(item)) visit(item, `${prefix}${key}.`);
      else flat[prefix + key] = showData(item);
    }
  };
  visit(values, '');
  return flat;
}

/** Argo CD's way of making a DNS name. */
export function normalize(name: string): string {
  const safe = name
    .toLowerCase()
    .replace(/[^-a-z0-9.]/gu, '-')
    .slice(0, 253);
  return safe.replace(/^[-.]+|[-.]+$/g, '');
}
