import { memoizeText } from '../base/collections.ts';
import type { ReportDoubt } from './doubt.ts';
import type { Origin } from './origin.ts';

export type Tool = 'flux' | 'argo' | 'helm' | 'kube';

/** Versions from the command line or the configuration, which beat what the repository shows. */
export type GivenVersions = { readonly [tool in Tool]?: string | undefined };

export interface Version {
  /** `2.7.5`. A partial one, such as `2.7`, means its newest release. */
  readonly number: string;
  /** Nothing gives it or shows it for certain, so it is the likeliest release. */
  readonly assumed: boolean;
  readonly shownAt?: Origin;
}

/** A version that the repository shows, and the text that shows it. */
export interface ShownVersion {
  readonly number: string;
  readonly at: Origin;
  /** The text allows older releases too. */
  readonly assumed?: boolean;
}

/** What a report rests on if it holds only for this version. */
export const doubtsOfVersion = ({ assumed }: Version): ReportDoubt[] => (assumed ? ['version-assumed'] : []);

const CURRENT: Record<Tool, string> = { flux: '2.9', argo: '3.5', helm: '4.2', kube: '1.34' };

/** The version that is given, else the one that is shown, else the current release. */
export function versionOf(tool: Tool, given: GivenVersions, shown?: ShownVersion): Version {
  const number = given[tool];
  if (number) return { number: bare(number), assumed: false };
  return shown
    ? { number: bare(shown.number), assumed: shown.assumed ?? false, shownAt: shown.at }
    : { number: CURRENT[tool], assumed: true };
}

export function atLeast(version: Version | string, minimum: string): boolean {
  const parts = partsOf(typeof version === 'string' ? version : version.number);
  const wanted = partsOf(minimum);
  const index = wanted.findIndex((part, index) => part !== parts[index]);
  if (index < 0) return true;
  const part = parts[index] ?? Number.NaN;
  return Number.isNaN(part) || part > (wanted[index] ?? 0);
}

/** The release of a tool that comes with `version` of another. Each row is a release and the first version with it, oldest first. */
export const shippedWith = (version: Version | string, rows: readonly [string, string][]): string | undefined =>
  rows.findLast(([, first]) => atLeast(version, first))?.[0];

const partsOf = memoizeText((number) =>
  bare(number)
    .split('.')
    .map((part) => Number.parseInt(part, 10)),
);

const bare = (number: string): string => number.replace(/^v/, '');
