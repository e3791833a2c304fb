/** To render one source, the repo server checks each repository out once, as in its `runManifestGenAsync`. */

import { comparableUrl, type Field, groupBy, isFullCommit } from '../../../src/analysis/index.ts';

interface Clash {
  readonly first: Field;
  readonly second: Field;
  /** The two revisions may be one commit, which Argo CD accepts. */
  readonly mayAgree: boolean;
}

const revisionOf = (source: Field): string => source.at('targetRevision').text() ?? '';
const urlOf = (source: Field): string => comparableUrl(source.at('repoURL').string() ?? '');
const isKnown = (source: Field): boolean => !source.at('repoURL').unknown && !source.at('targetRevision').unknown;

/** The pairs of `sources` that one chart needs at two revisions of one repository. */
export function* revisionClashes(sources: readonly Field[]): Generator<Clash> {
  for (const source of sources) {
    for (const [url, [first, ...others]] of groupBy(refsOf(source, sources).filter(isKnown), urlOf)) {
      // Two refs are compared as they are written.
      const second = others.find((other) => revisionOf(other) !== revisionOf(first));
      const revisions = [source, first].map(revisionOf);
      if (second) yield { first, second, mayAgree: false };
      else if (isKnown(source) && url === urlOf(source) && differ(revisions))
        yield { first: source, second: first, mayAgree: !revisions.every(isFullCommit) };
    }
  }
}

function refsOf(source: Field, sources: readonly Field[]): Field[] {
  const helm = source.at('helm');
  const parameters = helm.at('fileParameters').items();
  const paths = [...helm.at('valueFiles').items(), ...parameters.map((item) => item.at('path'))];
  return paths.flatMap(
    (path) => sources.find((other) => path.string()?.startsWith(`$${other.at('ref').string()}/`)) ?? [],
  );
}

/** `HEAD` may be any branch, so it differs only from a commit or a version. */
function differ(revisions: readonly string[]): boolean {
  const [a = '', b = ''] = revisions.map((name) => name.replace(/^refs\/(?:heads|tags)\/|^HEAD$/, '')).sort();
  if (!a) return isFullCommit(b) || /^v?\d+\.\d/.test(b);
  return a !== b && !(isFullCommit(b) && b.startsWith(a));
}
