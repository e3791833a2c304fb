/** The objects in which the word at a cursor stands, so that the tables of references can be asked about it. */
import { uniqueBy } from '../../base/collections.ts';
import { dirname } from '../../base/path.ts';
import { type Field, isMapping } from '../../model/field.ts';
import { isObject, KubeObject } from '../../model/object.ts';
import { isSamePlace, type Path } from '../../model/origin.ts';
import type { Cluster, Unit, World } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import { deployedIn, unitsFailingWith } from '../fields/deployed.ts';
import { landingsOf } from '../fields/landings.ts';
import type { Written } from '../fields/written.ts';

export interface Spot {
  /** Absent if nothing shows where it is deployed. */
  readonly cluster?: Cluster | undefined;
  readonly unit?: Unit | undefined;
  readonly object: KubeObject;
  readonly path: Path;
  /** What the word has become there. It has the cursor's origin. */
  readonly field: Field;
}

export function spotsOf(world: World, written: Written): Spot[] {
  const spots = landingsOf(world, written).flatMap(({ deployed: { cluster, unit, object }, fate }): Spot | [] => {
    if (fate.is !== 'kept') return [];
    const { path, field } = fate;
    if (isSamePlace(field.origin, written.origin)) return { cluster, unit, object, path, field };
    // Another line overrides it, but the question is about this one.
    const own = causedBy(written.origin, written.word);
    return { cluster, unit, object: object.with(path, own), path, field: own };
  });
  return spots.length ? spots : spotsAsWritten(world, written);
}

/** A manifest that nothing lists yet will probably be deployed where the others of its directory are. */
function spotsAsWritten(world: World, { file, document, path, origin }: Written): Spot[] {
  if (!isObject(document) || !isMapping(document.at('metadata').value)) return [];
  const [object, field] = [new KubeObject(document), document.at(...path)];
  const neighbours = origin.kind === 'yaml' ? deployedIn(world, dirname(file)) : [];
  const places = neighbours.filter((each) => each.object.namespace || object.namespace);
  const spots = uniqueBy(places, (each) => each.unit ?? each.cluster).map(({ cluster, unit, object: neighbour }) => {
    const namespace = object.namespace ? object : neighbour;
    const placed = object.with(['metadata', 'namespace'], namespace.at('metadata', 'namespace'));
    return { cluster, unit, object: placed, path, field };
  });
  if (spots.length) return spots;
  const failing = unitsFailingWith(world, file).map((unit) => ({ cluster: unit.cluster, unit, object, path, field }));
  return failing.length ? failing : [{ object, path, field }];
}

/** Whether a path is one of these dotted ones, where `*` stands for any step. */
export const isAt = (path: Path, ...patterns: string[]): boolean =>
  patterns.some((pattern) => {
    const steps = pattern.split('.');
    return steps.length === path.length && steps.every((step, index) => step === '*' || step === path[index]);
  });
