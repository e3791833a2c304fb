/** Decides whether an error of Helm's is one that the deployer would meet too, or comes from what we cannot see. */

import { ancestors, childPath, isYamlFile } from '../../../base/path.ts';
import { overlaps } from '../../../base/span.ts';
import { nearest } from '../../../base/spelling.ts';
import { fileOf } from '../../../model/origin.ts';
import { unlessFailing } from '../../../model/rendered.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { GUESSES } from '../../../tools/guesses.ts';
import { lineAt } from '../../../yaml/lines.ts';
import { templatesOf } from '../chart/load.ts';
import { kubeVersionOf, testsForAddOns } from '../run/capabilities.ts';
import type { Release } from '../run/release.ts';
import { mentions } from '../templates/actions.ts';
import { valuePathsIn } from '../templates/references.ts';
import type { HelmError } from './explain.ts';

const FUNCTION_GOT_NOTHING =
  /of nil pointer|of untyped nil|; got interface \{\}$|invalid value; expected|on type <?nil|interface \{\} is nil/;

/**
 * If the error may come from something that we cannot see, it is a gap, and this says how to close it. `undefined`
 * means that the deployer would fail too.
 */
export function remedyIfGap(release: Release, error: HelmError, lacksDependency: boolean): string | undefined {
  const { request } = release;
  const { kind, cause } = error;
  if (kind === 'syntax' || kind === 'other') return undefined;
  if (kind === 'kubeVersion')
    return kubeVersionOf(release).assumed ? 'give the version with --kube-version' : undefined;
  if (request.open && lacksValue(release, error))
    return 'give the chart its values with --values, or in a ci/*-values.yaml file';
  if (lacksDependency && (kind !== 'schema' || error.wantsValue))
    return 'run with --fetch, or run `helm dependency build` in the chart';
  if (kind === 'undefined')
    return request.open && isDefinedAbove(release, cause)
      ? 'lint it as a dependency of the chart around it'
      : undefined;
  if (request.valuesUnseen || mayComeFromUnknown(release, error))
    return 'put the values that it needs where they can be read';
  return mayComeFromCluster(release, error) ? 'the answer depends on the cluster; check it there' : undefined;
}

/** In a real install `lookup` may find an object, whereas here it always finds nothing. */
function mayComeFromCluster(release: Release, { kind, cause }: HelmError): boolean {
  const looksUp = release.request.mode === 'release' && release.calls.some(({ source }) => source === 'lookup');
  if (kind === 'demand') return looksUp || testsForAddOns(release);
  return looksUp && kind === 'execution' && !/^\$?\.Values\./.test(cause);
}

function lacksValue(release: Release, error: HelmError): boolean {
  const { kind, cause } = error;
  if (kind !== 'undefined' && awaitsOwnValues(release)) return true;
  if (kind === 'yaml') return printsEmptyValue(release, error);
  if (kind === 'schema') return error.wantsValue === true;
  if (kind !== 'execution') return kind === 'demand';
  return FUNCTION_GOT_NOTHING.test(cause) || gotNothingFromGet(release, cause) || isLeftToUser(release, cause);
}

/** `get` gives an empty string for a key that is missing, which then fails where a mapping is needed. */
function gotNothingFromGet({ chart }: Release, cause: string): boolean {
  const variable = /^\$(\w+)[\w.]*: .*(?:expected map.*; got string|in type string)$/.exec(cause.trim())?.[1];
  const assignment = variable && new RegExp(`\\$${variable}\\s*:?=\\s*\\(?get\\s`);
  return !!assignment && templatesOf(chart).some(({ text }) => assignment.test(text));
}

function awaitsOwnValues({ request, context }: Release): boolean {
  const names = request.chart.kind === 'local' ? context.repository.tree.list(request.chart.path) : [];
  return !request.values.length && names.some((name) => GUESSES.otherValuesFile.test(name));
}

/** `image: {{ .Values.name }}:{{ .Values.tag }}` is not YAML until the tag is given. */
function printsEmptyValue(release: Release, { file, at }: HelmError): boolean {
  const member = release.members.find(({ chart }) => file && chart.files.includes(file));
  if (!file || !member || at.kind !== 'text' || at.file !== fileOf(file.at())) return false;
  const line = lineAt(file.text, at.start);
  return file.actions
    .filter((action) => overlaps(action, line) && !mentions(action, 'default', 'quote', 'toYaml'))
    .flatMap(valuePathsIn)
    .some(({ path }) => (release.valueAt(path, member.scope).value ?? '') === '');
}

/**
 * Whether a nil pointer comes from a value that the chart expects its user to give. It is a typo instead if the
 * defaults have a key with nearly that name, and no values file of the chart sets the key or shows it in a comment.
 */
function isLeftToUser({ chart, effective }: Release, cause: string): boolean {
  if (!cause.includes('nil pointer evaluating interface')) return false;
  const keys = /\.Values\.([\w.]+): nil pointer/.exec(cause)?.[1]?.split('.') ?? [];
  const path = keys.slice(0, keys.findIndex((_, index) => !effective.at(...keys.slice(0, index + 1)).present) + 1);
  const key = path.at(-1);
  // Through a variable, it is not known which value is meant.
  if (key === undefined) return !/^\$?\.(?:Release|Chart|Capabilities|Template|values|Value)\b/.test(cause);
  const siblings = effective.at(...path.slice(0, -1)).entries();
  const others = siblings.flatMap(([name]) => (name === key ? [] : name));
  if (nearest(key, others, Number(key.length > 3)) === undefined) return true;
  const commentedOut = new RegExp(`^[ \\t]*#[ \\t#]*${key}:`, 'm');
  return chart.files
    .filter(({ name }) => isYamlFile(name) && !/^(?:templates|crds)\//.test(name))
    .some((file) => commentedOut.test(file.text) || unlessFailing(() => file.mapping())?.at(...path).present);
}

/** A chart that lies inside another may be its dependency, and use its helpers. */
function isDefinedAbove({ request, context: { repository } }: Release, cause: string): boolean {
  const name = /"[^"]+"/.exec(cause)?.[0];
  const outer = request.chart.kind === 'local' ? [...ancestors(request.chart.path)] : [];
  return outer
    .filter((directory) => repository.kind(childPath(directory, 'Chart.yaml')))
    .map((directory) => childPath(directory, 'templates'))
    .flatMap((templates) => repository.tree.list(templates).map((file) => childPath(templates, file)))
    .some((file) => repository.textOf(file)?.includes(`define ${name}`));
}

/**
 * Whether an unknown value may have caused the error. It is passed to Helm as a string that is never empty, so it
 * cannot be the reason that a value is missing.
 */
function mayComeFromUnknown({ chart, values }: Release, { kind, cause, wantsValue }: HelmError): boolean {
  if (!isUnknown(JSON.stringify(values.value))) return false;
  if (kind === 'schema') return !wantsValue;
  if (kind !== 'demand') return !cause.includes('nil pointer');
  return !templatesOf(chart).some(({ text }) => text.includes(`required "${cause.slice(0, 40)}`));
}
