/** Decides whether an error of Helm's is one that the deployer would meet too, or comes from what we cannot see. */

import { ancestors, childPath, isYamlFile } from '../../../base/path.ts';
import { overlaps } from '../../../base/span.ts';
import { nearest } from '../../../base/spelling.ts';
import { isOtherValues } from '../../../model/chart.ts';
import { fileOf } from '../../../model/origin.ts';
import { unlessFailing } from '../../../model/rendered.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { lineAt } from '../../../yaml/lines.ts';
import { templatesOf } from '../chart/load.ts';
import { kubeVersionOf, testsForAddOns } from '../run/capabilities.ts';
import type { Plan } from '../run/setup.ts';
import { mentions } from '../templates/lexer.ts';
import { valuePathsIn } from '../templates/references.ts';
import type { HelmError } from './explain.ts';

const FUNCTION_GOT_NOTHING =
  /of nil pointer|of untyped nil|; got interface \{\}$|invalid value; expected|on type <?nil|interface \{\} is nil/;

/** How to close the gap, or `undefined` if the error is a failure. */
export function excuseFor(plan: Plan, error: HelmError, lacksDependency: boolean): string | undefined {
  const { request } = plan;
  const { kind, cause } = error;
  if (kind === 'syntax' || kind === 'other') return undefined;
  if (kind === 'kubeVersion') return kubeVersionOf(plan).assumed ? 'give the version with --kube-version' : undefined;
  if (request.open && lacksValue(plan, error))
    return 'give the chart its values with --values, or in a ci/*-values.yaml file';
  if (lacksDependency && (kind !== 'schema' || error.wantsValue))
    return 'run with --fetch, or run `helm dependency build` in the chart';
  if (kind === 'undefined')
    return request.open && isDefinedAbove(plan, cause) ? 'lint it as a dependency of the chart around it' : undefined;
  if (request.valuesUnseen || mayComeFromUnknown(plan, error))
    return 'put the values that it needs where they can be read';
  return mayComeFromCluster(plan, error) ? 'the answer depends on the cluster; check it there' : undefined;
}

/** Under Helm, `lookup` would have found something where ours gives nothing. */
function mayComeFromCluster(plan: Plan, { kind, cause }: HelmError): boolean {
  const looksUp = plan.request.mode === 'release' && plan.calls.some(({ source }) => source === 'lookup');
  if (kind === 'demand') return looksUp || testsForAddOns(plan);
  return looksUp && kind === 'execution' && !/^\$?\.Values\./.test(cause);
}

function lacksValue(plan: Plan, error: HelmError): boolean {
  const { kind, cause } = error;
  if (kind !== 'undefined' && awaitsOwnValues(plan)) return true;
  if (kind === 'yaml') return printsEmptyValue(plan, error);
  if (kind === 'schema') return error.wantsValue === true;
  if (kind !== 'execution') return kind === 'demand';
  return FUNCTION_GOT_NOTHING.test(cause) || gotNothingFromGet(plan, cause) || isLeftToUser(plan, cause);
}

/** `get` gives an empty string for a key that is missing, which then fails where a mapping is needed. */
function gotNothingFromGet({ chart }: Plan, cause: string): boolean {
  const variable = /^\$(\w+)[\w.]*: .*(?:expected map.*; got string|in type string)$/.exec(cause.trim())?.[1];
  const assignment = variable && new RegExp(`\\$${variable}\\s*:?=\\s*\\(?get\\s`);
  return !!assignment && templatesOf(chart).some(({ text }) => assignment.test(text));
}

function awaitsOwnValues({ request, context }: Plan): boolean {
  const names = request.chart.kind === 'local' ? context.repository.tree.list(request.chart.path) : [];
  return !request.values.length && names.some(isOtherValues);
}

/** `image: {{ .Values.name }}:{{ .Values.tag }}` is not YAML until the tag is given. */
function printsEmptyValue(plan: Plan, { file, at }: HelmError): boolean {
  const member = plan.members.find(({ chart }) => file && chart.files.includes(file));
  if (!file || !member || at.kind !== 'text' || at.file !== fileOf(file.at())) return false;
  const line = lineAt(file.text, at.start);
  return file.actions
    .filter((action) => overlaps(action, line) && !mentions(action, 'default', 'quote', 'toYaml'))
    .flatMap(valuePathsIn)
    .some(({ path }) => (plan.valueAt(path, member.scope).value ?? '') === '');
}

/** A field of nothing is a value that is left to the user, unless the defaults hold a near miss and nothing sets it. */
function isLeftToUser({ chart, effective }: Plan, cause: string): boolean {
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
function isDefinedAbove({ request, context: { repository } }: Plan, cause: string): boolean {
  const name = /"[^"]+"/.exec(cause)?.[0];
  const outer = request.chart.kind === 'local' ? [...ancestors(request.chart.path)] : [];
  return outer
    .filter((directory) => repository.kind(childPath(directory, 'Chart.yaml')))
    .map((directory) => childPath(directory, 'templates'))
    .flatMap((templates) => repository.tree.list(templates).map((file) => childPath(templates, file)))
    .some((file) => repository.textOf(file)?.includes(`define ${name}`));
}

/** A stand-in is a string that is never empty, so it cannot be why a value is missing. */
function mayComeFromUnknown({ chart, values }: Plan, { kind, cause, wantsValue }: HelmError): boolean {
  if (!isUnknown(JSON.stringify(values.value))) return false;
  if (kind === 'schema') return !wantsValue;
  if (kind !== 'demand') return !cause.includes('nil pointer');
  return !templatesOf(chart).some(({ text }) => text.includes(`required "${cause.slice(0, 40)}`));
}
