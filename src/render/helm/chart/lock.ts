import { satisfies } from '../../../base/semver.ts';
import type { Field } from '../../../model/field.ts';
import { attempt, Failure } from '../../../model/rendered.ts';
import type { ChartFile } from './file.ts';

const isInRange = (version: string | undefined, range: string | undefined): boolean =>
  version !== undefined && (version === range || satisfies(version, range ?? '*') === true);

/**
 * The entry of `Chart.lock` for a dependency, which `helm dependency build` would follow. It has the exact version, and
 * the URL of a repository that the dependency only names. One that no longer fits the dependency does not count.
 */
export function lockedEntry(file: ChartFile, dependency: Field): Field | undefined {
  const lock = attempt(() => file.mapping());
  if (lock instanceof Failure) return undefined;
  const text = (entry: Field, key: string) => entry.at(key).text()?.replace(/\/$/, '');
  const repository = text(dependency, 'repository') ?? '';
  return lock
    .at('dependencies')
    .items()
    .find(
      (entry) =>
        text(entry, 'name') === text(dependency, 'name') &&
        (text(entry, 'repository') === repository || /^(?:@|alias:)/.test(repository)) &&
        isInRange(text(entry, 'version'), text(dependency, 'version')),
    );
}
