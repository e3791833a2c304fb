import { Field, isMapping, type Mapping } from '../../../model/field.ts';
import type { Origin } from '../../../model/origin.ts';
import { isOpen, OPEN } from '../../../render/gotemplate/data.ts';
import { mergeListed, mergeStateValues } from './merge.ts';

/** What a helmfile is read with. */
export interface Environment {
  readonly name: string;
  /** From `--state-values-file`, or from the helmfile that lists this one. */
  readonly overrides?: Field | undefined;
  /** From `--state-values-set`. */
  readonly assigned?: Field | undefined;
  /** Some of those could not be read. */
  readonly partial: boolean;
  /** `--namespace`, which is empty if the command has none. Absent if no command is known. */
  readonly namespace?: string | undefined;
  /** Those of the helmfile that lists this one, which take the place of the command's. */
  readonly selectors?: readonly string[] | undefined;
}

/** What a list of state values gives, and whether that is all of it. */
export interface Listed {
  readonly values: Field | undefined;
  readonly partial: boolean;
}

/** The state values up to some part of a helmfile, which helmfile keeps in its `Environment`. */
export interface StateValues {
  /** From the top-level `values`. */
  readonly defaults: Field;
  readonly ofEnvironment: Field;
  readonly partial: boolean;
}

export function noStateValues({ partial }: Environment, at: Origin): StateValues {
  const empty = new Field({}, at);
  return { defaults: empty, ofEnvironment: empty, partial };
}

/** helmfile lays the overrides on before each part, so the environment of the last part beats them. */
export const overridden = (values: StateValues, { overrides }: Environment): StateValues =>
  overrides ? { ...values, ofEnvironment: mergeStateValues(values.ofEnvironment, overrides) } : values;

/** Follows `GetMergedValues`. */
export function mergedValues({ defaults, ofEnvironment }: StateValues, { assigned }: Environment): Field {
  const merged = mergeStateValues(defaults, ofEnvironment);
  return assigned ? mergeStateValues(merged, assigned, true) : merged;
}

/** What a template sees. */
export function templateData(values: StateValues, environment: Environment): Mapping {
  const [Values, ofEnvironment] = [mergedValues(values, environment), values.ofEnvironment].map(({ value }) =>
    values.partial ? opened(value) : value,
  );
  const { name: Name, namespace: Namespace } = environment;
  const Environment = { Name, Values: ofEnvironment, [OPEN]: true };
  return { Values, StateValues: Values, Environment, ...(Namespace !== undefined && { Namespace }), [OPEN]: true };
}

/** Under `mergeStrategy: fallback`, a values file also sees those before it in its list. */
export function withFallback(data: Mapping, earlier: Field): Mapping {
  const { value } = mergeListed(earlier, earlier.withValue(data.Values));
  const Values = isOpen(data.Values) ? opened(value) : value;
  return { ...data, Values, StateValues: Values };
}

/** A key that is missing at any depth may be in what was not read. */
function opened(value: unknown): unknown {
  if (!isMapping(value)) return value;
  return { ...Object.fromEntries(Object.entries(value).map(([key, item]) => [key, opened(item)])), [OPEN]: true };
}
