/** The charts and images that move from one version to another. */
import { chartMovesOf } from '../../analysis/changes/chart-moves.ts';
import { clusterChanges } from '../../analysis/changes/pairs.ts';
import type { UnitPair } from '../../analysis/changes/unit-pairs.ts';
import { imageMoves, imagesOf, type Move } from '../../analysis/diff/images.ts';
import type { PlacedObject } from '../../analysis/diff/objects.ts';
import { compareText, groupBy, memoize, uniqueBy } from '../../base/collections.ts';
import type { Destination, VersionMove } from '../../model/diff.ts';
import type { Cluster, World } from '../../model/world.ts';
import type { Concealer } from './conceal.ts';
import { type Described, whereIs } from './summary.ts';

export async function chartMoves(
  world: World,
  units: readonly UnitPair[],
  concealer: Concealer,
): Promise<VersionMove[]> {
  const moves: VersionMove[] = [];
  for (const pair of units)
    for (const { name, from, to } of await chartMovesOf(world, pair))
      moves.push(placed({ name, from, to }, [whereIs(pair, concealer)], concealer));
  return mergedMoves(joined(moves));
}

export function imageMovesIn(world: World, described: readonly Described[], concealer: Concealer): VersionMove[] {
  const moves = described.flatMap(({ pair, change }) =>
    imageMoves(pair.before?.object, pair.after?.object).map((move) => ({
      ...placed(move, change.destinations, concealer),
      isRunAnyway: () => isRunAtBoth(world, (pair.after ?? pair.before) as PlacedObject, move),
    })),
  );
  const isNews = (move: (typeof moves)[number]) =>
    (move.from !== undefined && move.to !== undefined) || !move.isRunAnyway();
  return mergedMoves(
    joined(moves)
      .filter(isNews)
      .map(({ isRunAnyway, ...move }) => move),
  );
}

/** Whether the server of an object runs the image that it takes up or drops, at both revisions. */
function isRunAtBoth(world: World, { cluster, unit }: PlacedObject, { name, from, to }: Move): boolean {
  const change = clusterChanges(world).find(({ before, after }) => before === cluster || after === cluster);
  const key = `${unit?.target().server} ${name} ${to ?? from}`;
  return change !== undefined && [change.before, change.after].every((side) => imagesIn(side).has(key));
}

const imagesIn = memoize(
  (cluster: Cluster) =>
    new Set(
      cluster.objects.flatMap((object) =>
        imagesOf(object).map(({ name, version }) => `${cluster.ownerOf(object)?.target().server} ${name} ${version}`),
      ),
    ),
);

/** What is dropped in one place of a cluster and taken up in another, as in a rename, is one move or none. */
function joined<Each extends VersionMove>(moves: readonly Each[]): Each[] {
  return [...groupBy(moves, ({ name, destinations }) => `${name} ${destinations[0]?.cluster}`).values()].flatMap(
    (own) => {
      const [from] = own.flatMap((move) => move.from ?? []);
      const hasSuccessor = own.some((move) => move.to !== undefined);
      return own
        .filter((move) => move.to !== undefined || !hasSuccessor)
        .map((move) => ({ ...move, from: move.from ?? from }))
        .filter((move) => move.from !== move.to || move.previousName);
    },
  );
}

function placed(move: Move, destinations: readonly Destination[], concealer: Concealer): VersionMove {
  const shown = (text: string | undefined) => text && concealer.text(text);
  const { name, previousName, from, to } = move;
  return {
    name: concealer.text(name),
    previousName: shown(previousName),
    from: shown(from),
    to: shown(to),
    destinations,
  };
}

function mergedMoves(moves: readonly VersionMove[]): VersionMove[] {
  const keyOf = ({ destinations, ...move }: VersionMove) => JSON.stringify(move);
  const isBump = ({ from, to }: VersionMove) => Number(from !== undefined && to !== undefined);
  return [...groupBy(moves, keyOf).values()]
    .map((alike) => ({
      ...alike[0],
      destinations: uniqueBy(
        alike.flatMap(({ destinations }) => destinations),
        (destination) => JSON.stringify(destination),
      ),
    }))
    .sort((a, b) => isBump(b) - isBump(a) || compareText(a.name, b.name));
}
