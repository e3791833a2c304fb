import type { GitAddress } from '../../model/address.ts';
import { isUnknown } from '../../model/unknown.ts';

const WEB = /^https?:\/\/[^\s/]+\/\S+$/i;
/** `ssh://git@host:22/path` or `git@host:path`. */
const SSH = /^(?:ssh:\/\/(?:[^@/\s]+@)?([\w.-]+)(?::\d+)?[:/]|[\w.-]+@([\w.-]+)[:/]\/?)(\S+)$/i;

export const isFullCommit = (revision: string): boolean => /^(?:[\da-f]{40}|[\da-f]{64})$/i.test(revision);

/**
 * Nothing if the URL or the revision is not known, or if Git would run a program or read this machine's disk for it.
 * SSH is a program too, so such a repository is asked for over HTTPS, where forges serve it under the same path.
 */
export function gitAddress(written: string, revision: Omit<GitAddress, 'kind' | 'url'>): GitAddress | undefined {
  const [, host, scpHost, path] = SSH.exec(written.trim()) ?? [];
  const url = path ? `https://${host ?? scpHost}/${path}` : written.trim();
  const isKnown = !isUnknown(url) && !isUnknown(revision.revision);
  return isKnown && WEB.test(url) && URL.canParse(url) ? { kind: 'git', url, ...revision } : undefined;
}

/** What a name may be short for, in the order of `git rev-parse`. */
export const refsNamed = (name: string): string[] => [name, `refs/${name}`, `refs/tags/${name}`, `refs/heads/${name}`];
