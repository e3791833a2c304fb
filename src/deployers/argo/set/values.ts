/** A generator's `values`. Follows `RenderGeneratorParams` and `appendTemplatedValues` of Argo CD. */
import type { Field, Mapping } from '../../../model/field.ts';
import { atLeast, type Version } from '../../../model/version.ts';
import { causedBy } from '../../../model/write.ts';
import { STRINGS } from '../../../render/gotemplate/data.ts';
import type { Interpolator } from './dialect.ts';
import type { Expansion } from './expansion.ts';
import { flattened, type Parameters, scopesOf } from './parameters.ts';

/** What a matrix does to a value of its second generator, before that generator renders it with its own parameters. */
type FirstPass = (interpolator: Interpolator, value: Field, outer: Mapping) => string;

const always: FirstPass = (interpolator, value, outer) => interpolator.text(value, outer);
const never: FirstPass = (_, value) => value.text() ?? '';
const ifNoKeyIsMissing: FirstPass = (interpolator, value, outer) => {
  const strict = interpolator.trial('error');
  const text = strict.text(value, outer);
  if (strict.faults.some(({ is, name }) => is === 'execution' && name)) return value.text() ?? '';
  interpolator.adopt(strict);
  return text;
};

/** With no version in view, a value may be written for any. */
function firstPassesOf(version: Version): [FirstPass, ...FirstPass[]] {
  if (version.assumed) return [ifNoKeyIsMissing, always, never];
  return [atLeast(version, '3.4.4') ? ifNoKeyIsMissing : atLeast(version, '3.4') ? never : always];
}

/** `outer` are the sets of the matrices that it is the second generator of, outermost first. */
export function withValues(
  expansion: Expansion,
  set: Parameters,
  written: Field,
  outer: readonly Parameters[],
): Parameters {
  const entries = written.entries().map(([key, field]) => [key, rendered(expansion, field, set, outer)]);
  if (!entries.length) return set;
  const values = { values: { ...Object.fromEntries(entries), [STRINGS]: true } };
  return { ...set, values: { ...set.values, ...(expansion.interpolator.goTemplate ? values : flattened(values)) } };
}

function rendered({ interpolator, version }: Expansion, value: Field, set: Parameters, outer: readonly Parameters[]) {
  const scopes = scopesOf([...outer, set]);
  const own = scopes.pop() ?? {};
  if (!scopes.length || !value.string()?.includes('{{')) return interpolator.text(value, own);
  const run = (pass: FirstPass) => {
    const trial = interpolator.trial();
    const left = scopes.reduce((field, scope) => causedBy(field, pass(trial, field, scope)), value);
    return { text: trial.text(left, own), trial };
  };
  const [likeliest, ...others] = firstPassesOf(version);
  const first = run(likeliest);
  const isSound = ({ trial }: typeof first) => !trial.faults.length;
  const { text, trial } = isSound(first) ? first : (others.map(run).find(isSound) ?? first);
  // The key is there, so "give every element the key" would mislead.
  const isGiven = (name = '') => [...scopes, own].some((scope) => Object.hasOwn(flattened(scope), name));
  interpolator.adopt(trial, (fault) => ({ ...fault, isOutOfScope: isGiven(fault.name) }));
  return text;
}
