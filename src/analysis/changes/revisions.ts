/** A source that follows another revision of this repository is still read from the work tree. */

import { isDownloadedPath } from '../../base/path.ts';
import type { Field } from '../../model/field.ts';
import type { Gap } from '../../model/rendered.ts';
import type { ArgoSource } from '../../model/units/argo.ts';
import type { ArgoUnit, Unit } from '../../model/world.ts';
import type { Pair } from './pairs.ts';

/** The revision of a source whose files are not downloaded. */
interface Followed {
  /** `HEAD` for the branch that is deployed. */
  readonly revision: string;
  readonly at: Field;
}

const HEAD = 'HEAD';

const isInWorkTree = (path: string | undefined): boolean => path !== undefined && !isDownloadedPath(path);

const named = (revision = ''): string => revision.replace(/^refs\/heads\//, '').replace(/^(main|master|)$/, HEAD);

/** A source with only a `ref` renders nothing, so it is the chart that it gives values to that is assumed. */
export const isReadFromWorkTree = ({ sources }: ArgoUnit, { field, directory }: ArgoSource): boolean =>
  isInWorkTree(directory) ||
  (field.at('ref').present && !field.at('path').present && sources.some(({ assumed }) => assumed));

function followedBy(unit: Unit): Followed[] {
  if (unit.deployer === 'argo')
    return unit.sources
      .filter((source) => isReadFromWorkTree(unit, source))
      .map(({ field, root, assumed }) => {
        const at = field.at('targetRevision');
        return { revision: root === '.' && !assumed ? HEAD : named(at.text()), at };
      });
  const source = 'source' in unit ? unit.source?.object : undefined;
  const chart = 'release' in unit ? unit.release.chart : undefined;
  const directory = chart?.is === 'local' ? chart.path : unit.rendering().paths[0]?.directory;
  if (!source || !isInWorkTree(directory)) return [];
  const ref = source.at('spec', 'ref');
  // In source-controller's order of precedence.
  const at = ['commit', 'digest', 'name', 'semver', 'tag', 'branch']
    .map((key) => ref.at(key))
    .find((key) => key.text());
  return [{ revision: named(at?.text()), at: at ?? ref }];
}

/** What hides the change of a unit whose source goes to another revision, though neither was read. */
export function revisionGaps({ before, after }: Pair<Unit>): Gap[] {
  const [olds, news] = [followedBy(before), followedBy(after)];
  if (olds.length !== news.length) return [];
  const lacks = (side: readonly Followed[]) => (each: Followed) =>
    !side.some(({ revision }) => revision === each.revision);
  const index = news.findIndex((each, place) => lacks(olds)(each) || lacks(news)(olds[place] ?? each));
  const [old, now] = [olds[index], news[index]];
  if (!old || !now) return [];
  const reason = `its source goes from revision ${old.revision} to ${now.revision}, and neither was read`;
  return [{ reason, remedy: `run synclint diff --base ${old.revision}..${now.revision}`, at: now.at.origin }];
}
