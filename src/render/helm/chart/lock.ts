import { createHash } from 'node:crypto';
import { satisfies } from '../../../base/semver.ts';
import type { Field } from '../../../model/field.ts';
import { buildFailure } from '../../../model/rendered.ts';
import { decoded, jsonString, toJson } from '../../gotemplate/encoding/json.ts';
import type { ChartFile } from './file.ts';
import { DEPENDENCY, type StructShape, unmarshal } from './metadata.ts';

const LOCK: StructShape = {
  struct: 'Lock',
  fields: [
    ['digest', 'Digest', 'string'],
    ['dependencies', 'Dependencies', { list: DEPENDENCY }],
  ],
};

/** `Chart.lock` or `requirements.lock`. Throws a `Failure` if it holds no mapping. */
export const readLock = (file: ChartFile): Field => unmarshal(file.mapping(), LOCK);

const isInRange = (version: string | undefined, range: string | undefined): boolean =>
  version !== undefined && (version === range || satisfies(version, range ?? '*') === true);

const namesRepository = (dependency: Field): boolean => /^(?:@|alias:)/.test(dependency.at('repository').text() ?? '');

/**
 * The entry of the lock for a dependency. It has the exact version, and the URL of a repository that the dependency only
 * names. One that no longer fits the dependency does not count.
 */
export function lockedEntry(lock: Field, dependency: Field): Field | undefined {
  const text = (entry: Field, key: string) => entry.at(key).text()?.replace(/\/$/, '') ?? '';
  return lock
    .at('dependencies')
    .items()
    .find(
      (entry) =>
        text(entry, 'name') === text(dependency, 'name') &&
        (text(entry, 'repository') === text(dependency, 'repository') || namesRepository(dependency)) &&
        isInRange(entry.at('version').text(), dependency.at('version').text()),
    );
}

/** Throws a `Failure` where `helm dependency build` finds the lock out of sync. Follows `Manager.Build`. */
export function checkLock(lock: Field, name: string, metadata: Field): void {
  const dependencies = metadata.at('dependencies');
  const unlocked = dependencies.items().find((entry) => !lockedEntry(lock, entry));
  // The digest is taken over the URL that such a name stands for, which only the deployer knows.
  if (dependencies.items().some(namesRepository) && !unlocked) return;
  const wanted = listAsJson(dependencies);
  const isOld = (metadata.at('apiVersion').text() || 'v1') === 'v1';
  const sums = [`[${wanted},${listAsJson(lock.at('dependencies'))}]`, ...(isOld ? [`{"dependencies":${wanted}}`] : [])];
  const digest = lock.at('digest');
  if (sums.some((text) => digest.value === `sha256:${createHash('sha256').update(text).digest('hex')}`)) return;
  const fault = unlocked ? `dependency ${unlocked.at('name').text()}` : "the chart's dependencies";
  throw buildFailure(
    `${name} is out of sync with ${fault}; run \`helm dependency update\``,
    digest.ifPresent() ?? lock,
  );
}

/** As Go writes `[]*Dependency`: in the order of the struct, and without what is empty. */
function listAsJson(dependencies: Field): string {
  const entryAsJson = (entry: Field) =>
    DEPENDENCY.fields.flatMap(([key]) => {
      const { value } = entry.at(key);
      const isEmpty = !value || (Array.isArray(value) && !value.length);
      if (isEmpty && key !== 'name' && key !== 'repository') return [];
      return `${jsonString(key)}:${toJson(decoded(value ?? ''))}`;
    });
  return dependencies.present ? `[${dependencies.items().map((entry) => `{${entryAsJson(entry)}}`)}]` : 'null';
}
