/** The names of objects, and the keys of ConfigMaps and Secrets. */
import { keysOf } from '../../analysis/needs/keys.ts';
import { fieldsAt } from '../../analysis/needs/mention.ts';
import type { Supply } from '../../analysis/needs/supplies.ts';
import { groupBy } from '../../base/collections.ts';
import { isApplication, isApplicationSet } from '../../kube/argo-application.ts';
import type { KubeObject } from '../../model/object.ts';
import { isSamePlace, type Origin } from '../../model/origin.ts';
import { isUnknown, showUnknowns } from '../../model/unknown.ts';
import type { World } from '../../model/world.ts';
import { isSecret } from '../fields/secrecy.ts';
import { isSubstituted } from '../fields/variables.ts';
import { someOf } from '../unit-names.ts';
import { type Named, namedAt, suppliesInView, suppliesNamed, writtenElsewhere } from './mentions.ts';
import { isAt } from './spots.ts';
import type { Offer, Recogniser } from './subject.ts';

export const objectNames: Recogniser = ({ view: { world }, spots }) => {
  const all = spots.flatMap((spot) => namedAt(spot) ?? []);
  if (!all.length) return undefined;
  const targetsOf = (named: Named) =>
    suppliesNamed(named).flatMap(({ object, at }) =>
      named.isKey ? keyIn(object, named.spot.field.text()) : at.origin,
    );
  const writtenTargets = () =>
    all.flatMap((named) =>
      writtenElsewhere(named).flatMap((object) =>
        object.name === named.name ? object.at('metadata', 'name').origin : [],
      ),
    );
  const writtenOffers = () =>
    all
      .flatMap(writtenElsewhere)
      .flatMap(({ name, kind }): Offer | [] => (name ? { label: name, kind: 'name', detail: kind } : []));
  return {
    targets: () => orElse(all.flatMap(targetsOf), writtenTargets),
    offers: () => orElse(offersFor(world, all), writtenOffers),
  };
};

const orElse = <T>(items: readonly T[], others: () => readonly T[]): readonly T[] => (items.length ? items : others());

const DATA = [
  'data',
  'stringData',
  'binaryData',
  'spec.encryptedData',
  'spec.target.template.data',
  'spec.template.data',
];

function keyIn(object: KubeObject, key = ''): Origin[] {
  const entries = DATA.flatMap((path) => fieldsAt(object, ...path.split('.'), key)).map(({ keyOrigin }) => keyOrigin);
  const fetched = fieldsAt(object, 'spec', 'data', '*', 'secretKey').filter(({ value }) => value === key);
  return entries.length ? entries : fetched.map(({ origin }) => origin);
}

function offersFor(world: World, all: readonly Named[]): Offer[] {
  const candidates = all.flatMap((named) => {
    const supplies = named.isKey
      ? suppliesNamed(named)
      : suppliesInView(named).filter((each) => !isReferrer(named, each));
    return supplies.flatMap((supply) =>
      (named.isKey ? (keysOf(supply.object) ?? []) : spellingsOf(world, named, supply)).map((label) => ({
        label,
        named,
        supply,
      })),
    );
  });
  const clusters = new Set(all.map(({ cluster }) => cluster.name));
  return [...groupBy(candidates, ({ label }) => label)].map(([label, alike]) => {
    const [{ named, supply }] = alike;
    const having = [...new Set(alike.map((each) => each.named.cluster.name))];
    const what = named.isKey || supply.writer ? `from ${supply.object.kind}` : supply.kind;
    const where = having.length < clusters.size ? `, only in ${someOf(having)}` : '';
    return { label, kind: named.isKey ? 'value' : 'name', detail: showUnknowns(what + where) };
  });
}

const isReferrer = ({ spot: { object } }: Named, supply: Supply): boolean =>
  isSamePlace(supply.object.origin, object.origin) && supply.object.name === object.name;

/** How the referrer must write a name, if it can: before the renames that kustomize follows, and with its variables. */
function spellingsOf(world: World, { spot }: Named, { object, at, name, unit }: Supply): string[] {
  const { build, renames = [] } = object.provenance;
  const [first] = isSamePlace(at.origin, object.at('metadata', 'name').origin) ? renames : [];
  if (first && build && build === spot.object.provenance.build && build.followsRename(spot.object, spot.path, object))
    return [first.from];
  // Nothing would keep the hash up to date.
  if (first && object.isHashed) return [];

  const [theirs, ours] = [unit, spot.unit].map((each) => each?.rendering().substitution);
  const uses = theirs?.uses.filter((use) => use.object === object && isSamePlace(use.field.origin, at.origin)) ?? [];
  const isAlike = uses.every((use) => theirs?.variables.get(use.name)?.value === ours?.variables.get(use.name)?.value);
  const template = uses[0]?.field.text();
  if (template && isSubstituted(ours) && isAlike) return [template];
  return name && !isUnknown(name) && !isSecret(world, at.origin) ? [name] : [];
}

/** An AppProject is often applied by hand, so one that is only written counts too. */
export const projects: Recogniser = ({ view: { world }, spots }) => {
  const own = spots.filter(({ object, path }) =>
    isApplication(object)
      ? isAt(path, 'spec.project')
      : isApplicationSet(object) && isAt(path, 'spec.template.spec.project'),
  );
  if (!own.length) return undefined;
  const type = ['argoproj.io', 'AppProject'] as const;
  const near = own.flatMap(({ cluster }) => cluster?.all(...type) ?? []);
  const anywhere = () => [
    ...world.clusters.flatMap((cluster) => cluster.all(...type)),
    ...world.repository.written(...type),
  ];
  const named = (all: readonly KubeObject[]) =>
    all.filter(({ name }) => own.some(({ field }) => field.text() === name));
  return {
    targets: () => orElse(named(near), () => named(anywhere())).map((each) => each.at('metadata', 'name').origin),
    offers: () =>
      [...orElse(near, anywhere).map(({ name }) => name), 'default']
        .filter((name) => name && !isUnknown(name))
        .map((label) => ({ label, kind: 'name', detail: 'AppProject' })),
  };
};
