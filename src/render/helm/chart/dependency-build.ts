/** What is fetched for the dependencies that a chart does not vendor, and what makes that fail. */

import { isConstraint, satisfies } from '../../../base/semver.ts';
import type { Field } from '../../../model/field.ts';
import { buildFailure, unlessFailing } from '../../../model/rendered.ts';
import type { DependencyBuilder } from '../request.ts';
import type { ChartFile } from './file.ts';
import { checkLock, lockedEntry, readLock } from './lock.ts';

export interface Wanted {
  /** The dependency. */
  readonly entry: Field;
  /** The entry that gives its version and repository, which may be the lock's. Absent if it is not fetched at all. */
  readonly source: Field | undefined;
}

const nameOf = (entry: Field): string => entry.at('name').text() ?? '';

/** Throws a `Failure` if the builder refuses the lock. */
export function wantedBy(
  builder: DependencyBuilder | undefined,
  { metadata, dependencies }: { readonly metadata: Field; readonly dependencies: readonly Field[] },
  vendored: readonly string[],
  lockFile: ChartFile | undefined,
): Wanted[] {
  const isAbsent = (entry: Field) => !vendored.includes(nameOf(entry));
  const absent = dependencies.filter(isAbsent);
  const lock = lockFile && unlessFailing(() => readLock(lockFile));
  if (!lock) return absent.map((entry) => ({ entry, source: entry }));
  if (builder === 'helm' && absent.length) checkLock(lock, lockFile.name, metadata);
  if (builder !== 'source-controller')
    return absent.map((entry) => ({ entry, source: lockedEntry(lock, entry) ?? entry }));

  // `DependencyManager.Build` reads the lock in place of Chart.yaml, and never compares the two.
  const locked = lock.at('dependencies').items();
  const namesake = (entry: Field, among: readonly Field[]) => among.find((each) => nameOf(each) === nameOf(entry));
  return [
    ...absent.map((entry) => ({ entry, source: lockedEntry(lock, entry) ?? namesake(entry, locked) })),
    ...locked
      .filter((entry) => isAbsent(entry) && !namesake(entry, dependencies))
      .map((entry) => ({ entry, source: entry })),
  ];
}

/** Follows source-controller's `addLocalDependency` and Helm's `tarFromLocalDir`. Throws a `Failure`. */
export function checkLocalVersion({ entry, source = entry }: Wanted, path: string, metadata: Field): void {
  const [at, actual] = [source.at('version'), metadata.at('version')];
  const range = at.text() ?? '';
  if (!isConstraint(range)) {
    const fault = range ? `version ${range}, which is not a range` : 'no version';
    throw buildFailure(`dependency ${nameOf(entry)} has ${fault}`, at.ifPresent() ?? source.at('name'));
  }
  if (satisfies(actual.text() ?? '', range) !== false) return;
  const found = `${path} is at ${actual.text()}`;
  throw buildFailure(
    source === entry
      ? `dependency ${nameOf(entry)} asks for version ${range}, but ${found}`
      : `dependency ${nameOf(entry)} is locked at ${range}, but ${found}; run \`helm dependency update\``,
    at,
  );
}
