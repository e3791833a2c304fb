import type { Origin } from '../../model/origin.ts';
import type { Gap, Rendered } from '../../model/rendered.ts';

/** Something that a kustomization names by its URL. */
export interface RemoteGap extends Gap {
  readonly url: string;
}

export const isRemoteGap = (gap: Gap): gap is RemoteGap => 'url' in gap;

/**
 * kustomize tries a URL as a file first, and clones it otherwise. This is true only if the URL's form shows that it is
 * a repository.
 */
export const isCloned = (url: string): boolean =>
  !/^https?:/i.test(url) || (/\.git(\/|\?|$)|[^:]\/\/|[?&]ref=/.test(url) && !/\.(ya?ml|json)(\?|$)/.test(url));

/** The remote bases and files of a build, whether or not they were downloaded. */
export const remotesOf = ({ gaps, downloads = [] }: Rendered): { url: string; at: Origin; isCloned: boolean }[] => [
  ...gaps.filter(isRemoteGap).map(({ url, at }) => ({ url, at, isCloned: isCloned(url) })),
  ...downloads.flatMap(({ url, at, isCloned = false }) => (url ? { url, at, isCloned } : [])),
];
