/**
 * Finds evidence that a reference has the wrong name. Absence alone proves little, since many objects are made by hand.
 */

import { containsWords } from '../../base/words.ts';
import type { Field } from '../../model/field.ts';
import { type KubeObject, mayShareNamespace, type Reference } from '../../model/object.ts';
import { fileOf } from '../../model/origin.ts';
import type { Cluster, World } from '../../model/world.ts';
import { GUESSES } from '../../tools/guesses.ts';
import { isReplicated } from '../../tools/secret-operators.ts';
import { mayBeCloned } from '../flux/generated.ts';
import { blindSpotsIn, mayUseUnnamed } from './blind-spots.ts';
import { isBuiltIn, isFoundWithoutName, isNamed, isUnused, mayBeUnseen, mayBeWritten } from './elsewhere.ts';
import { keysOf } from './keys.ts';
import { type Lookalike, lookalikesOf } from './likeness.ts';
import { isOftenMadeByHand, isShared } from './mention.ts';
import { type Supply, suppliesIn, suppliesOf, type Use, usersOf } from './supplies.ts';
import { removedFor, resourcesBeside, unappliedFor } from './traces.ts';
import { clustersAround, isAround, isMet, wantsOf } from './wants.ts';

export type Evidence =
  /** `spare` is the only one of its kind that the unit applies and nothing uses. */
  | { readonly is: Lookalike['is'] | 'spare' | 'removed'; readonly supply: Supply }
  | { readonly is: 'unapplied'; readonly object: KubeObject; readonly resources: Field | undefined };

/** Why a name that its own cluster does not supply is taken to be wrong. */
export function evidenceAgainst(world: World, use: Use): Evidence | undefined {
  if (isBuiltIn(use)) return undefined;
  const counts = (cluster: Cluster) => isAround(use, cluster);
  if (suppliesOf(use.cluster.world, use, counts).length) return undefined;
  const lookalikes = lookalikesOf(use);
  if (lookalikes.some((each) => mayBeCopied(use, each))) return undefined;
  const meant = lookalikes.find((each) => isConvincing(use, each));
  // A binding often lists accounts that only some clusters have, and that does no harm.
  if (!meant && use.relation === 'subject') return undefined;
  const evidence = meant ?? traceOf(world, use.cluster, use, counts) ?? spareFor(use);
  if (!evidence || mayBeWritten(use)) return undefined;
  return (meant && outweighsGaps(use, meant)) || !mayBeUnseen(use) ? evidence : undefined;
}

const mayBeCopied = (use: Use, { is, supply }: Lookalike): boolean =>
  is === 'namespace' && (isReplicated(supply.object) || mayBeCloned(use.cluster, supply));

/** A difference that nobody makes on purpose within one unit. */
const isPlainSlip = (use: Use, { is, supply }: Lookalike): boolean =>
  supply.unit === use.unit && isOftenMadeByHand(use) && ['renamed', 'release', 'spelling', 'namespace'].includes(is);

/** Whether a mistake in the name is likelier than that a remote chart or base makes the object. */
function outweighsGaps(use: Use, lookalike: Lookalike): boolean {
  const { is, supply } = lookalike;
  if (supply.unit !== use.unit) return false;
  if (use.relation === 'role') return is === 'kind' || fileOf(use.object.origin) === fileOf(supply.object.origin);
  return isPlainSlip(use, lookalike) || (is === 'writer' && supply.object.name === use.name);
}

function isConvincing(use: Use, lookalike: Lookalike): boolean {
  const { is, supply } = lookalike;
  if (isShared(use)) return !['word', 'spelling'].includes(is) || isOutlier(use, supply);
  if (!isOftenMadeByHand(use) && supply.unit === use.unit && ['renamed', 'spelling', 'kind'].includes(is)) return true;
  // Many accounts are bound to nothing, so one that another unit leaves unbound shows little.
  if (use.relation === 'subject' && is === 'word' && supply.unit !== use.unit) return false;
  const keys = fitOfKeys(use, supply);
  if (keys === 'present' && isShownByKeys(use, lookalike)) return true;
  return isPlainSlip(use, lookalike) ? !isNamed(supply, use) : keys !== 'lacking' && isUnused(supply, use);
}

/**
 * Whether the missing name has no more users than its lookalike, or the lookalike has none. A name that many use is
 * probably made elsewhere.
 */
function isOutlier(use: Use, supply: Supply): boolean {
  const users = usersOf(clustersAround(use), supply).length;
  return !users || usersOf(clustersAround(use), use).length <= users;
}

/**
 * Whether the lookalike's having the wanted keys is unlikely to be chance. Then it was meant, even if others use it
 * too.
 */
function isShownByKeys({ name, keys, unit }: Use, { is, supply }: Lookalike): boolean {
  if (is === 'writer') return containsWords(supply.name, name.split('-')[0] ?? '');
  if (is === 'word') return supply.unit === unit && keys.some((key) => !GUESSES.commonSecretKey.test(key.text() ?? ''));
  return is === 'spelling' || (is === 'kind' && supply.unit === unit);
}

/** Whether it has the keys that are asked for. `envFrom` names none, but nobody wants a certificate's as variables. */
function fitOfKeys({ keys, relation }: Use, supply: Supply): 'present' | 'lacking' | 'unknown' {
  const held = keysOf(supply.object);
  if (!held) return 'unknown';
  if (!keys.length) return relation === 'environment' && held.includes('tls.crt') ? 'lacking' : 'unknown';
  return keys.every((key) => held.includes(key.text() ?? '')) ? 'present' : 'lacking';
}

/** Evidence that the object was removed by this change, or is written for `cluster` but not applied. */
export function traceOf(
  world: World,
  cluster: Cluster,
  wanted: Reference,
  counts = (other: Cluster) => other === cluster,
): Evidence | undefined {
  const supply = removedFor(world, wanted, counts);
  if (supply) return { is: 'removed', supply };
  const object = unappliedFor(cluster, wanted);
  return object && { is: 'unapplied', object, resources: resourcesBeside(cluster, object) };
}

/** The unit lacks one object of a kind and has one to spare, which has the keys or is named after the user. */
function spareFor(use: Use): Evidence | undefined {
  const { unit, cluster, object, kind, name } = use;
  if (!unit || isShared(use)) return undefined;
  const wants = wantsOf(unit).filter((want) => want.kind === kind);
  const [supply, ...others] = suppliesIn(unit, use).filter(
    (each) =>
      mayShareNamespace(each.namespace, use.namespace) &&
      !wants.some((want) => want.name === each.name) &&
      !isFoundWithoutName(each),
  );
  if (!supply || others.length) return undefined;
  const keys = fitOfKeys(use, supply);
  const isSpare =
    (keys === 'present' || (keys === 'unknown' && containsWords(supply.name, object.name))) &&
    wants.every((want) => want.name === name || isBuiltIn(want) || isMet(want)) &&
    isUnused(supply, use) &&
    !blindSpotsIn(cluster).some((spot) => spot.unit !== unit && mayUseUnnamed(spot, supply));
  return isSpare ? { is: 'spare', supply } : undefined;
}
