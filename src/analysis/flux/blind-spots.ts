/** What the parts of a cluster that are out of view could plausibly hold. */

import { normalizeUrl } from '../../base/url.ts';
import { containsWords } from '../../base/words.ts';
import type { Reference } from '../../model/object.ts';
import type { Gap } from '../../model/rendered.ts';
import type { Cluster, Unit } from '../../model/world.ts';
import { isRemoteGap } from '../../tools/flux/remote-bases.ts';
import { GUESSES } from '../../tools/guesses.ts';

/**
 * Whether an object may be out of view. It is `likely` if something unseen bears its name, and `possible` if some of
 * the repository's own manifests are unseen.
 */
export type Hidden = 'likely' | 'possible' | 'no';

export function howHidden(cluster: Cluster, reference: Reference): Hidden {
  const gaps = cluster.units.flatMap((unit) =>
    unit.gaps.filter(({ hides }) => hides?.(reference)).map((gap) => ({ unit, gap })),
  );
  const failed = cluster.units.filter(({ failures }) => failures.length);
  if (failed.some((unit) => wouldBuild(unit, reference))) return 'likely';
  const { name } = reference;
  const own = gaps.filter(({ unit, gap }) => !isUpstream(unit, gap));
  if (own.some(({ unit, gap }) => containsWords(name, unit.name) || containsWords(gap.reason, name))) return 'likely';
  const isUnexplained = !cluster.closed && !gaps.length && !failed.length;
  const holdsAnything = failed.some((unit) => unit.deployer === 'flux' && !unit.inputs.length);
  return isUnexplained || holdsAnything || own.length ? 'possible' : 'no';
}

/** Whether a unit that fails would, once it is mended, lead to a file that could declare the object. */
function wouldBuild(unit: Unit, { group, name }: Reference): boolean {
  const { world } = unit.cluster;
  const texts = [...world.filesBehind(unit)].map((file) => world.repository.textOf(file) ?? '');
  const mayRename = (text: string) => /^name(?:Prefix|Suffix):/m.test(text);
  const mayDeclare = (text: string) =>
    text.includes(`name: ${name}`) || text.includes(` ${name}\n`) || /^ {2}name: .*(?:\$\{|\{\{|["'])/m.test(text);
  const manifests = texts.filter((text) => text.includes(group));
  return manifests.some(mayDeclare) || (manifests.length > 0 && texts.some(mayRename));
}

const ownerOf = (url: string | undefined): string | undefined => url && normalizeUrl(url).split('/')[1];

const sourceUrlOf = (unit: Unit): string | undefined =>
  unit.deployer === 'flux' ? unit.source?.object?.at('spec', 'url').text() : undefined;

/** Whether what is out of view may be this repository's own files, as in an OCI artifact or a path with a variable. */
export const mayHideOwnFiles = (cluster: Cluster, reference: Reference): boolean =>
  cluster.units.some((unit) =>
    unit.gaps.some((gap) => gap.hides?.(reference) && !isRemoteGap(gap) && !isFromOtherRepository(unit)),
  );

function isFromOtherRepository(unit: Unit): boolean {
  const source = unit.deployer === 'flux' ? unit.source?.object : undefined;
  const url = source?.kind === 'GitRepository' ? source.at('spec', 'url') : undefined;
  return url !== undefined && !url.unknown && !unit.cluster.world.repository.isOwnUrl(url.text());
}

/** CRDs, or another project's install manifests. Neither declares anything for Flux. */
function isUpstream(unit: Unit, gap: Gap): boolean {
  const url = isRemoteGap(gap) ? gap.url : sourceUrlOf(unit);
  if (!url || unit.deployer !== 'flux' || unit.cluster.world.repository.isOwnUrl(url)) return false;
  const path = isRemoteGap(gap) ? url : `${unit.name} ${unit.spec.at('path').text()}`;
  if (GUESSES.crds.test(path)) return true;
  const entryPoint = unit.cluster.units.find((each) => each.deployer === 'flux' && each.entryPoint);
  const owner = ownerOf(entryPoint && sourceUrlOf(entryPoint));
  return owner !== undefined && owner !== ownerOf(url) && /\b(?:config|deploy|install|releases)\b/.test(path);
}
