/** Decides whether an error of Helm's is one that the deployer would meet too, or comes from what we cannot see. */

import { ancestors, childPath, isYamlFile } from '../../../base/path.ts';
import { nearest } from '../../../base/spelling.ts';
import { AFTER_MISHAP } from '../../../host/programs.ts';
import { startsWith } from '../../../model/field-path.ts';
import type { Path } from '../../../model/origin.ts';
import { type Gap, unlessFailing } from '../../../model/rendered.ts';
import { GUESSES } from '../../../tools/guesses.ts';
import { literalOf } from '../../gotemplate/syntax/operands.ts';
import { type Chart, templatesOf, withSubcharts } from '../chart/load.ts';
import { isEnabled, keyOfDependency } from '../chart/members.ts';
import { holdsUnknown } from '../engine/execute.ts';
import { apiTestsIn } from '../engine/search.ts';
import { isBuiltInApi } from '../release/capabilities.ts';
import type { Release } from '../release/release.ts';
import type { ChartError } from './error.ts';

export const INSTALL_HELM = 'install Helm 3 or 4 (https://helm.sh/docs/intro/install/) and put it on PATH';

/** How to close a gap. */
export type Remedy = Pick<Gap, 'remedy' | 'download'>;

/**
 * If the error may come from something that we cannot see, it is a gap, and this says how to close it. `undefined`
 * means that the deployer would fail too.
 */
export function remedyIfGap(release: Release, error: ChartError, lacksDependency: boolean): Remedy | undefined {
  const { kind, value = [] } = error;
  if (kind === 'declined') return { remedy: INSTALL_HELM };
  if (kind === 'mishap') return { remedy: AFTER_MISHAP };
  if (kind === 'syntax' || kind === 'undefined-function' || kind === 'limit' || kind === 'other') return undefined;
  const missing = lacksDependency ? missingIn(release) : [];
  const owner = missing.find(({ scope }) => startsWith(value, scope));
  if (!owner && release.request.open && lacksValue(release, error))
    return { remedy: 'give the chart its values with --values, or in a ci/*-values.yaml file' };
  if (lacksDependency && (kind !== 'schema' || error.lacks)) {
    const { download } = (owner ?? missing[0])?.gap ?? {};
    return { remedy: 'run with --fetch, or run `helm dependency build` in the chart', download };
  }
  const remedy = remedyOfWholeChart(release, error);
  return remedy ? { remedy } : undefined;
}

/** The dependencies that are switched on and out of view, each with the key under which its defaults would be. */
const missingIn = ({ members, effective }: Release) =>
  members.flatMap((member) =>
    [...member.chart.missing]
      .filter(([entry]) => isEnabled(entry, member, effective))
      .map(([entry, gap]) => ({ gap, scope: [...member.scope, keyOfDependency(entry)] })),
  );

function remedyOfWholeChart(release: Release, error: ChartError): string | undefined {
  const { request } = release;
  if (error.kind === 'undefined-template')
    return request.open && isDefinedAbove(release, error)
      ? 'lint it as a dependency of the chart around it'
      : undefined;
  if (request.valuesUnseen || mayComeFromUnknown(release, error))
    return 'put the values that it needs where they can be read';
  return mayComeFromCluster(release, error) ? 'the answer depends on the cluster; check it there' : undefined;
}

/** In a real install `lookup` may find an object, whereas here it always finds nothing. */
function mayComeFromCluster({ request, chart }: Release, { kind, value, followsLookup = false }: ChartError): boolean {
  const looksUp = request.mode === 'release' && followsLookup;
  if (kind !== 'demand') return looksUp && kind === 'execution' && !value;
  const testsForAddOn = templatesOf(chart)
    .flatMap(apiTestsIn)
    .some((test) => !isBuiltInApi(literalOf(test)));
  return looksUp || testsForAddOn;
}

function lacksValue(release: Release, { kind, lacks, value = [] }: ChartError): boolean {
  if (kind === 'undefined-template') return false;
  return (
    kind === 'demand' ||
    lacks === 'value' ||
    (lacks === 'parent' && isLeftToUser(release, value)) ||
    awaitsOwnValues(release)
  );
}

function awaitsOwnValues({ request, context }: Release): boolean {
  const names = request.chart.kind === 'local' ? context.repository.tree.list(request.chart.path) : [];
  return !request.values.length && names.some((name) => GUESSES.otherValuesFile.test(name));
}

/**
 * Whether a value that is missing is one that the chart expects its user to give. It is, if a values file of the chart
 * sets the key or shows it in a comment. Otherwise it is a typo if the defaults have a key with nearly that name, and a
 * leftover if only tests and notes read it.
 */
function isLeftToUser({ chart, effective }: Release, keys: Path): boolean {
  const path = keys.slice(0, keys.findIndex((_, index) => !effective.at(...keys.slice(0, index + 1)).present) + 1);
  const key = path.at(-1);
  if (typeof key !== 'string') return true;
  const siblings = effective.at(...path.slice(0, -1)).entries();
  const others = siblings.flatMap(([name]) => (name === key ? [] : name));
  if (nearest(key, others, Number(key.length > 3)) === undefined && !isLeftover(chart, key)) return true;
  const commentedOut = new RegExp(`^[ \\t]*#[ \\t#]*${key.replace(/\W/g, '.')}:`, 'm');
  return chart.files
    .filter(({ name }) => isYamlFile(name) && !/^(?:templates|crds)\//.test(name))
    .some((file) => commentedOut.test(file.text) || unlessFailing(() => file.mapping())?.at(...path).present);
}

const TEST_OR_NOTES = /^templates\/(?:tests?\/|NOTES\.txt$)/;

/** `helm create` writes a test and notes that read `service` and `ingress`, and they outlive those values. */
function isLeftover(chart: Chart, key: string): boolean {
  // Whoever deploys a chart may give it any global.
  if (key === 'global') return false;
  const word = new RegExp(`[."\`]${key.replace(/\W/g, '.')}\\b`);
  const naming = withSubcharts(chart)
    .flatMap(({ files }) => files)
    .filter(({ name, text }) => /^(?:templates\/|README|values\.schema)/.test(name) && word.test(text));
  return naming.length > 0 && naming.every(({ name }) => TEST_OR_NOTES.test(name));
}

/** A chart that lies inside another may be its dependency, and use its helpers. */
function isDefinedAbove({ request, context: { repository } }: Release, { subject }: ChartError): boolean {
  const outer = request.chart.kind === 'local' ? [...ancestors(request.chart.path)] : [];
  return outer
    .filter((directory) => repository.kind(childPath(directory, 'Chart.yaml')))
    .map((directory) => childPath(directory, 'templates'))
    .flatMap((templates) => repository.tree.list(templates).map((file) => childPath(templates, file)))
    .some((file) => repository.textOf(file)?.includes(`define "${subject}"`));
}

/**
 * Whether an unknown value may have caused the error. It stands as a string that is never empty, so it cannot be the
 * reason that a value is missing.
 */
function mayComeFromUnknown({ values, effective }: Release, { lacks, value }: ChartError): boolean {
  return holdsUnknown(values.value) && (!lacks || (value !== undefined && effective.at(...value).unknown));
}
