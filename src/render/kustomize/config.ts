import { cachePer, compareText, uniqueBy } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import { DEFAULT_NAME_REFERENCES, DEFAULT_SPECS, type NameReference } from './default-config.ts';
import { type FieldSpec, fieldSpecsIn, mergeSpecs, type TypeFilter, typeFilterIn } from './field-specs.ts';
import { conform, type Struct } from './go-types.ts';
import { FIELD_SPECS } from './kustomization.ts';

type Transformer = keyof typeof DEFAULT_SPECS;
type Specs = Readonly<Record<Transformer, readonly FieldSpec[]>>;

/** Which fields each transformer changes. An overlay inherits its bases' configuration. */
export interface Config {
  readonly specs: Specs;
  readonly nameReferences: readonly NameReference[];
}

export const DEFAULT_CONFIG: Config = { specs: DEFAULT_SPECS, nameReferences: DEFAULT_NAME_REFERENCES };

const perTransformer = <T>(make: (transformer: Transformer) => T) =>
  Object.fromEntries(Object.keys(DEFAULT_SPECS).map((key) => [key, make(key as Transformer)])) as Record<
    Transformer,
    T
  >;

const CONFIGURATION: Struct = {
  ...perTransformer(() => FIELD_SPECS),
  varReference: FIELD_SPECS,
  nameReference: [{ group: 'string', version: 'string', kind: 'string', fieldSpecs: FIELD_SPECS }],
};

/** One file of `configurations`. */
export function configIn(document: Field): Config {
  const file = conform(document, CONFIGURATION, 'strict', 'a configuration');
  return {
    specs: perTransformer((transformer) => sorted(fieldSpecsIn(file.at(transformer)))),
    nameReferences: file
      .at('nameReference')
      .items()
      .flatMap((entry) =>
        fieldSpecsIn(entry.at('fieldSpecs')).map((field) => ({ target: typeFilterIn(entry), field })),
      ),
  };
}

/** Follows kustomize's `TransformerConfig.Merge`. Throws a `Failure` at `at` if the two contradict each other. */
export function mergeConfigs(config: Config | undefined, more: Config, at: Field): Config {
  if (more === (config ?? DEFAULT_CONFIG)) return more;
  return mergedConfigs(more, config, () => ({
    specs: perTransformer((name) => sorted(mergeSpecs(config?.specs[name] ?? [], more.specs[name], at))),
    nameReferences: uniqueBy(
      [...(config?.nameReferences ?? []), ...more.nameReferences],
      ({ target, field }) => `${sortKey(target)} ${sortKey(field)} ${field.path}`,
    ),
  }));
}

/** Every overlay of a base with `configurations` merges the same two, so the result is kept. */
const mergedConfigs = cachePer<Config, Config | undefined, Config>();

/**
 * Follows `TransformerConfig.sortFields`. The order decides which specs count as repeats: narrow ones come before wide
 * ones, but webhooks come last.
 */
const sorted = (specs: readonly FieldSpec[]) => specs.toSorted((a, b) => compareText(sortKey(a), sortKey(b)));

const sortKey = ({ group, version, kind }: TypeFilter): string =>
  [Number(kind.endsWith('WebhookConfiguration')), group || '~', version || '~', kind || '~'].join('_');
