/** Helm refuses a chart that holds a link to nothing, even if `.helmignore` names the link. Follows its `sympath.Walk`. */
import { childPath, isUnder } from '../../../base/path.ts';
import { startOf } from '../../../model/origin.ts';
import { anything, buildFailure, type Gap } from '../../../model/rendered.ts';
import type { Repository } from '../../../snapshot/repository.ts';
import type { LocalChart } from '../request.ts';

/**
 * Looks through the `directories` of a chart. It throws a `Failure` if the deployer is sure to meet a dead link, and
 * gives a gap if the target may be there by then.
 */
export function checkLinks(
  repository: Repository,
  chart: string,
  directories: readonly string[],
  { filter, builder }: Pick<LocalChart, 'filter' | 'builder'>,
): Gap | undefined {
  // Flux packs the chart first, and leaves links out.
  if (filter) return undefined;
  const links = directories
    .flatMap((directory) =>
      repository.tree.deadLinks(directory).map(({ name, target }) => ({ link: childPath(directory, name), target })),
    )
    .filter(({ link }) => repository.isTracked(link) !== false);
  // Without a known builder, an earlier step may make the target.
  const certain = builder && links.find(({ target }) => isInNoCheckout(repository, target));
  const first = certain ?? links[0];
  if (!first) return undefined;
  const cause = `${first.link} is a symbolic link to ${first.target}, which is not there`;
  const at = startOf(childPath(chart, 'Chart.yaml'));
  if (certain) throw buildFailure(`Helm cannot load this chart: ${cause}`, at);
  return { reason: cause, remedy: 'check out or make its target, or remove the link', at, hides: anything };
}

/** What Git tracks may be missing only here: in a submodule, or outside a sparse checkout. */
const isInNoCheckout = (repository: Repository, path: string): boolean =>
  repository.isTracked(path) === false && ![...(repository.git?.tracked ?? [])].some((file) => isUnder(file, path));
