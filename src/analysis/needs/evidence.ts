/** Absence alone proves little, since much is made by hand. This finds what shows that a name is wrong. */
import { type KubeObject, mayShareNamespace, type Reference } from '../../model/object.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { Cluster } from '../../model/world.ts';
import { mayBeCloned } from '../flux/generated.ts';
import { hasEntryPoint } from '../flux/lookup.ts';
import { familyOf } from '../near-miss.ts';
import { blindSpotsIn, isBlindTo } from './blind-spots.ts';
import { isBuiltIn, isFoundWithoutName, isHandedOn, isNamed, mayBeUnseen, mayBeWritten } from './elsewhere.ts';
import { keysOf } from './keys.ts';
import { LIKENESSES, type Likeness, likenessOf } from './likeness.ts';
import { holdsWords } from './name-words.ts';
import { indexOf, type Supply, suppliesOf, type Use } from './supplies.ts';
import { removedFor, unappliedFor } from './traces.ts';
import { clustersAround, isOnServerOf, wantsOf } from './wants.ts';
import { isReplicated } from './writers.ts';

export type Evidence =
  /** `spare` is the only one of its kind that the unit applies and nothing uses. */
  | { readonly is: Likeness | 'spare' | 'removed'; readonly supply: Supply }
  | { readonly is: 'unapplied'; readonly object: KubeObject };

interface Twin {
  readonly is: Likeness;
  readonly supply: Supply;
}

/** Why a name that its own cluster does not supply is taken to be wrong. */
export function evidenceAgainst(use: Use): Evidence | undefined {
  if (isBuiltIn(use)) return undefined;
  const clusters = clustersAround(use.cluster, use.object);
  if (suppliesOf(clusters, use).length) return undefined;
  const twins = twinsOf(clusters, use);
  if (twins.some((twin) => mayBeCopied(use, twin))) return undefined;
  const twin = twins.find((each) => isConvincing(clusters, use, each));
  const evidence = twin ?? traceOf(clusters, use) ?? spareFor(clusters, use);
  if (!evidence || mayBeWritten(clusters, use)) return undefined;
  return (twin && isCertainSlip(use, twin)) || !mayBeUnseen(clusters, use) ? evidence : undefined;
}

export function twinsOf(clusters: readonly Cluster[], use: Use): Twin[] {
  const isComplete = hasEntryPoint(use.cluster) || use.unit?.open;
  const rank = ({ is, supply }: Twin) => LIKENESSES.indexOf(is) + (supply.unit === use.unit ? 0 : LIKENESSES.length);
  return (isComplete ? [use.cluster] : clusters)
    .flatMap((cluster) => familyOf(use).flatMap((kind) => indexOf(cluster).supplies(kind).all))
    .flatMap((supply) => {
      const is = likenessOf(use, supply);
      return is && !isUnknown(supply.name) && isOnServerOf(use.unit, supply) ? [{ is, supply }] : [];
    })
    .sort((a, b) => rank(a) - rank(b));
}

const mayBeCopied = (use: Use, { is, supply }: Twin): boolean =>
  is === 'namespace' && (isReplicated(supply.object) || mayBeCloned(use.cluster, supply));

/** So close, and in one unit, that no gap explains it better. */
const isCertainSlip = (use: Use, { is, supply }: Twin): boolean =>
  supply.unit === use.unit && ['renamed', 'release', 'spelling', 'namespace'].includes(is) && isMadeByHand(use);

/** People make these with `kubectl`, so one that is in use says nothing about another of a similar name. */
const isMadeByHand = ({ relation }: Use): boolean =>
  ['account', 'environment', 'volume', 'certificate', 'values'].includes(relation);

/** A cluster has a few of these, and many objects name each. */
const isShared = ({ relation }: Use): boolean => ['parent', 'store', 'issuer'].includes(relation);

function isConvincing(clusters: readonly Cluster[], use: Use, twin: Twin): boolean {
  const { is, supply } = twin;
  const isOwn = supply.unit === use.unit;
  if (isShared(use)) return true;
  if (!isMadeByHand(use) && isOwn && is !== 'word' && is !== 'namespace' && is !== 'release') return true;
  const keys = fitOfKeys(use, supply);
  if (keys === 'lacking' && !isCertainSlip(use, twin)) return false;
  if (is === 'writer' && keys === 'present' && holdsWords(supply.name, use.name.split('-')[0] ?? '')) return true;
  return isUnused(clusters, supply, use);
}

const isUnused = (clusters: readonly Cluster[], supply: Supply, { relation }: Use): boolean =>
  !isNamed(clusters, supply, relation) && !isHandedOn(clusters, supply);

/** Whether it has the keys that are asked for. A certificate's are no variables. */
function fitOfKeys({ keys, relation }: Use, supply: Supply): 'present' | 'lacking' | 'unknown' {
  const held = keysOf(supply);
  if (!held) return 'unknown';
  if (!keys.length) return relation === 'environment' && held.includes('tls.crt') ? 'lacking' : 'unknown';
  return keys.every((key) => held.includes(key.text() ?? '')) ? 'present' : 'lacking';
}

/** `clusters` starts with that of the referrer. */
export function traceOf(clusters: readonly Cluster[], wanted: Reference): Evidence | undefined {
  const supply = removedFor(clusters, wanted);
  if (supply) return { is: 'removed', supply };
  const object = clusters[0] && unappliedFor(clusters[0], wanted);
  return object && { is: 'unapplied', object };
}

/** The unit lacks one object of a kind and has one to spare, which has the keys or is named after the user. */
function spareFor(clusters: readonly Cluster[], use: Use): Evidence | undefined {
  const { unit, cluster, object, kind, name } = use;
  if (!unit || isShared(use) || use.relation === 'subject') return undefined;
  const isBeside = (supply: Supply) => supply.unit === unit && mayShareNamespace(supply.namespace, use.namespace);
  const [supply, ...others] = indexOf(cluster)
    .supplies(use)
    .all.filter((each) => isBeside(each) && !isFoundWithoutName(each) && isUnused(clusters, each, use));
  if (!supply || others.length) return undefined;
  const keys = fitOfKeys(use, supply);
  const isAlone = !wantsOf(unit).some((want) => want.kind === kind && want.name !== name && !want.supplies.length);
  const mayBeForChart = blindSpotsIn(cluster).some(
    (spot) => spot.unit !== unit && isBlindTo(spot, supply) && spot.stems.some((stem) => holdsWords(supply.name, stem)),
  );
  const fits = keys === 'present' || (keys === 'unknown' && holdsWords(supply.name, object.name));
  return fits && isAlone && !mayBeForChart ? { is: 'spare', supply } : undefined;
}
