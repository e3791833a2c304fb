import { type Applied, appliedIn } from '../../analysis/schema/applied.ts';
import { lacksOwnSchema } from '../../analysis/schema/definitions.ts';
import { getOrMake, uniqueBy } from '../../base/collections.ts';
import type { FindGivenSchema, GivenSchema, VersionedKind } from '../../model/given-schemas.ts';
import { kindId } from '../../model/object.ts';
import { fileOf } from '../../model/origin.ts';
import type { Gap } from '../../model/rendered.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { Unit, World } from '../../model/world.ts';
import type { Downloader } from '../../render/remote-schema.ts';
import { Catalogue } from './directory.ts';
import type { SchemaLocation } from './location.ts';
import { RemoteCatalogue } from './remote.ts';

/** The part of a repository that is reported. */
interface Scope {
  isWanted(file: string): boolean;
  isWantedUnit(unit: Unit): boolean;
}

const idOf = (kind: VersionedKind): string => `${kindId(kind)}/${kind.version}`;

/** All the entries of `--schemas`. The first that has a schema wins. */
export class GivenSchemas {
  readonly #catalogues: readonly (Catalogue | RemoteCatalogue)[];
  readonly #found = new Map<string, GivenSchema | undefined>();

  constructor(locations: readonly SchemaLocation[], kubeVersion: string | undefined) {
    this.#catalogues = locations.map((location) =>
      'url' in location ? new RemoteCatalogue(location.url, kubeVersion) : new Catalogue(location, kubeVersion),
    );
  }

  readonly find: FindGivenSchema = (kind) =>
    getOrMake(this.#found, idOf(kind), () =>
      this.#catalogues.reduce<GivenSchema | undefined>((schema, each) => schema ?? each.find(kind), undefined),
    );

  /** Asks the URLs for the kinds of a world that need it. What stays unknown is added to its gaps. */
  async loadFor(context: Downloader, world: World, scope: Scope): Promise<World> {
    if (!this.#catalogues.some((each) => each instanceof RemoteCatalogue)) return world;
    const isInWantedFile = ({ object }: Applied) => scope.isWanted(fileOf(object.origin));
    const lacking = appliedIn(world).filter((each) => lacksOwnSchema(each) && !isUnknown(idOf(each.object)));
    const wanted = [
      ...lacking.filter(isInWantedFile),
      ...lacking.filter(({ unit }) => unit && scope.isWantedUnit(unit)),
    ];
    const gaps = await Promise.all(
      uniqueBy(wanted, ({ object }) => idOf(object)).map(async ({ object }): Promise<Gap[]> => {
        const gap = await this.#load(context, object);
        this.#found.delete(idOf(object));
        return gap ? [{ ...gap, at: object.at('kind').origin }] : [];
      }),
    );
    return { ...world, gaps: [...world.gaps, ...gaps.flat()] };
  }

  async #load(context: Downloader, kind: VersionedKind): Promise<Omit<Gap, 'at'> | undefined> {
    let first: Omit<Gap, 'at'> | undefined;
    for (const catalogue of this.#catalogues) {
      const gap = catalogue instanceof RemoteCatalogue ? await catalogue.load(context, kind) : undefined;
      if (catalogue.find(kind)) return undefined;
      first ??= gap;
    }
    return first;
  }
}
