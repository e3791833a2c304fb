/** What Helm refuses when it loads a chart. */
import { cachePer } from '../../../base/collections.ts';
import { isVersion, satisfies } from '../../../base/semver.ts';
import { type Field, typeName } from '../../../model/field.ts';
import { dotted } from '../../../model/field-path.ts';
import type { Path } from '../../../model/origin.ts';
import { attempt, buildFailure, orThrow } from '../../../model/rendered.ts';
import type { HelmMajor } from '../request.ts';
import { type Chart, withSubcharts } from './load.ts';
import { keyOfDependency } from './members.ts';
import { METADATA, type Shape } from './metadata.ts';

const MAX_FILE_BYTES = 5 * 1024 * 1024;

const verdicts = cachePer<Chart, HelmMajor, unknown>();

/** Throws a `Failure` for the first fault in a chart or in any below it, enabled or not. */
export function checkChart(chart: Chart, helm: HelmMajor): void {
  for (const each of withSubcharts(chart)) orThrow(verdicts(each, helm, () => attempt(() => checkOne(each, helm))));
}

/** Why the chart cannot be installed on this version of Kubernetes. Helm asks only the top chart. */
export function checkKubeVersion({ metadata }: Chart, kubeVersion: string): string | undefined {
  const range = metadata.at('kubeVersion').string();
  const version = withoutSuffix(kubeVersion);
  if (!range || satisfies(version, range)) return undefined;
  return `chart requires kubeVersion: ${range} which is incompatible with Kubernetes ${version}`;
}

/** `v1.30.2` for `1.30.2-eks.1`, as in Helm's `ParseKubeVersion`. */
export const withoutSuffix = (kubeVersion: string): string => `v${/\d+(?:\.\d+)*/.exec(kubeVersion)?.[0] ?? ''}`;

function checkOne(chart: Chart, helm: HelmMajor): void {
  checkTypes(chart.metadata, METADATA, []);
  checkMetadata(chart.metadata, helm);
  checkDependencies(chart.dependencies);
  for (const file of chart.files) {
    if (file.bytes.length > MAX_FILE_BYTES)
      throw buildFailure(`${file.name} is larger than the 5 MiB that Helm allows for a file of a chart`, file.at());
    if (file.name === 'Chart.lock' || file.name === 'requirements.lock') file.mapping();
  }
  const [stray] = chart.strays;
  if (stray) {
    const entry = stray.name.split('/', 2).join('/');
    throw buildFailure(`Helm takes ${entry} for a subchart, but it has no Chart.yaml`, stray.at());
  }
}

function checkTypes(field: Field, shape: Shape, path: Path): void {
  const isStruct = typeof shape === 'object' && 'struct' in shape;
  if (shape === 'any' || !(field.present || isStruct)) return;
  const [wanted, given] = [typeOf(shape), typeName(field.value)];
  if (wanted !== given) throw buildFailure(`${dotted(path)} of a chart must be ${wanted}, but it is ${given}`, field);
  if (isStruct) for (const [key, , inner] of shape.fields) checkTypes(field.at(key), inner, [...path, key]);
  else if (typeof shape === 'object')
    for (const [index, item] of field.items().entries()) checkTypes(item, shape.list, [...path, index]);
  else for (const [key, child] of field.entries()) checkTypes(child, 'string', [...path, key]);
}

function typeOf(shape: Shape): string {
  if (typeof shape === 'object') return 'list' in shape ? 'a list' : 'a mapping';
  return shape === 'strings by key' ? 'a mapping' : shape === 'boolean' ? 'a boolean' : 'a string';
}

/** Follows `Metadata.Validate`. */
function checkMetadata(metadata: Field, helm: HelmMajor): void {
  const [name = '', version = '', type = ''] = ['name', 'version', 'type'].map((key) => metadata.at(key).string());
  const refusal = (key: string, cause: string) => buildFailure(`the chart's ${key} ${cause}`, metadata.at(key));
  if (!name) throw refusal('name', 'is missing');
  if (name !== '/' && name.includes('/')) throw refusal('name', `${name} is invalid: it cannot hold a slash`);
  if (helm === 4 && (name === '.' || name === '..')) throw refusal('name', `${name} is invalid`);
  if (!version) throw refusal('version', 'is missing');
  if (!isVersion(version)) throw refusal('version', `${version} is invalid: it must be like 1.2.3`);
  if (!['', 'application', 'library'].includes(type)) throw refusal('type', 'must be application or library');
}

/** Follows `Dependency.Validate`. */
function checkDependencies(entries: readonly Field[]): void {
  const keys = new Set<string>();
  for (const entry of entries) {
    const [alias, key] = [entry.at('alias'), keyOfDependency(entry)];
    if (/[^\w-]/.test(alias.string() ?? ''))
      throw buildFailure(`the alias ${key} has disallowed characters: it takes letters, digits, _ and -`, alias);
    if (keys.has(key))
      throw buildFailure(
        `more than one dependency has the name or alias ${key}`,
        alias.ifPresent() ?? entry.at('name'),
      );
    keys.add(key);
  }
}
