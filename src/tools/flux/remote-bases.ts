import type { Gap } from '../../model/rendered.ts';

/** Something that a kustomization names by its URL. */
export interface RemoteGap extends Gap {
  readonly url: string;
}

export const isRemoteGap = (gap: Gap): gap is RemoteGap => 'url' in gap;

/**
 * kustomize tries a URL as a file first, and clones it otherwise. This is true only if the URL's form shows that it is
 * a repository.
 */
export const isCloned = ({ url }: RemoteGap): boolean =>
  !/^https?:/i.test(url) || (/\.git(\/|$)|[?&]ref=/.test(url) && !/\.(ya?ml|json)(\?|$)/.test(url));
