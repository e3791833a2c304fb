/** Picks among the versions that a repository has. */
import { compareVersions, parseVersion, satisfies } from './semver.ts';
import { nearest } from './spelling.ts';

/** Whether it has all three numbers, as Flux's `ParseVersion` demands of a tag. */
export const isFullVersion = (text: string): boolean =>
  /^v?(?:0|[1-9]\d*)(?:\.(?:0|[1-9]\d*)){2}(?:$|[-+])/.test(text) && parseVersion(text) !== undefined;

/** Of equal versions, the first wins. */
export const highestMatch = (versions: readonly string[], range: string): string | undefined =>
  highestFirst(versions.filter((version) => satisfies(version, range)))[0]?.text;

/** "; the nearest are 1.2.0 and 1.4.0", to end a message with, or nothing. */
export function nearestVersionsHint(wanted: string, versions: readonly string[]): string {
  const target = parseVersion(/\d+(?:\.\d+){0,2}(?:-[\w.-]+)?/.exec(wanted)?.[0] ?? '');
  const all = highestFirst(versions);
  const releases = all.filter(({ version }) => !version.prerelease);
  const sorted = target?.prerelease || !releases.length ? all : releases;
  const below = sorted.find(({ version }) => !target || compareVersions(version, target) <= 0);
  const above = target && sorted.findLast(({ version }) => compareVersions(version, target) > 0);
  const misspelt = target ? undefined : nearest(wanted, versions);
  const found = misspelt ? [misspelt] : [below, above].flatMap((each) => each?.text ?? []);
  return found.length ? `; the nearest ${found.length > 1 ? 'are' : 'is'} ${found.join(' and ')}` : '';
}

function highestFirst(texts: readonly string[]) {
  return texts
    .flatMap((text) => {
      const version = parseVersion(text);
      return version ? [{ text, version }] : [];
    })
    .sort((a, b) => compareVersions(b.version, a.version));
}
