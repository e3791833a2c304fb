/** Wording that the formats of a diff share. None of it is escaped. */

import { groupBy } from '../../base/collections.ts';
import { warningsAbout } from '../../model/base-flaws.ts';
import type {
  Destination,
  Diff,
  DiffSide,
  DiffSummary,
  EditedLine,
  Noise,
  ObjectChange,
  ObjectCounts,
  UnitChange,
  VersionMove,
} from '../../model/diff.ts';
import { isGrave } from '../../model/gravity.ts';
import { noiseIn } from '../../model/noise.ts';
import { qualifiedName } from '../../model/object.ts';
import { alertsOf, coverageOf, UNIT } from '../unseen.ts';
import { count, numeral, someOf } from '../words.ts';

export type DiffFormat = (
  diff: Diff,
  options: { version: string; verbose: boolean; color: boolean; columns?: number | undefined },
) => string;

const NOISE: Record<Noise, [singular: string, plural?: string]> = {
  'version-label': ['version label'],
  checksum: ['checksum'],
  random: ['random value'],
  ignored: ['field that the deployer is told to ignore', 'fields that the deployer is told to ignore'],
  'sops-metadata': ['field of SOPS metadata', 'fields of SOPS metadata'],
};

const CHANGES = ['added', 'changed', 'removed', 'moved'] as const;

export const titleOf = (object: ObjectChange): string => `${object.kind} ${qualifiedName(object)}`;

/** `1 added, 2 changed`. */
const countsOf = (counts: ObjectCounts): string =>
  CHANGES.flatMap((change) => (counts[change] ? `${numeral(counts[change])} ${change}` : [])).join(', ');

const sideOf = ({ id, name }: DiffSide): string =>
  !id || id.startsWith(name) ? name.slice(0, id ? 12 : undefined) : `${name} (${id.slice(0, 7)})`;

export function headlineOf(diff: Diff): string {
  const { base, head, summary, hasChanges } = diff;
  const range = `from ${sideOf(base)} to ${sideOf(head)}`;
  const total = CHANGES.reduce((sum, change) => sum + summary[change], 0);
  if (total) return `${count(total, 'object differs', 'objects differ')} ${range}: ${countsOf(summary)}.`;
  return hasChanges ? `No object that could be compared differs ${range}.` : `No changes ${range}.`;
}

/** `HelmRelease shop/web (clusters/prod, clusters/staging)`. */
export function whereOf(destinations: readonly Destination[], allNames = false): string {
  const list = (names: readonly (string | undefined)[]) => {
    const distinct = [...new Set(names)].filter((name) => name !== undefined);
    return allNames ? distinct.join(', ') : someOf(distinct);
  };
  const [units, clusters] = [
    list(destinations.map(({ unit }) => unit)),
    list(destinations.map(({ cluster, unit }) => (unit?.endsWith(`(${cluster})`) ? undefined : cluster))),
  ];
  if (!units) return `${clusters}, and applied by nothing here`;
  return clusters ? `${units} (${clusters})` : units;
}

/** Clusters in which the same units change in the same numbers are listed together. */
export function clustersOf(
  units: readonly UnitChange[],
): { names: string[]; rows: [unit: string, counts: string][] }[] {
  const rowOf = ({ unit = 'applied by nothing here', change, objects, consequences }: UnitChange): [string, string] => [
    change === 'changed' ? unit : `${unit} (${change === 'added' ? 'new' : 'gone'})`,
    countsOf(objects) || (consequences.some(({ kind }) => kind === 'refused') ? 'fails' : 'none seen to change'),
  ];
  const clusters = [
    ...groupBy(
      units.toSorted((a, b) => Number(a.isRetired) - Number(b.isRetired)),
      ({ cluster }) => cluster ?? 'Not deployed from this repository',
    ),
  ].map(([name, own]) => ({ name: own[0].isRetired ? `${name} (probably not in use)` : name, rows: own.map(rowOf) }));
  return [...groupBy(clusters, ({ rows }) => JSON.stringify(rows)).values()].map((alike) => ({
    names: alike.map(({ name }) => name),
    rows: alike[0].rows,
  }));
}

/** A digest is cut short, and left out where the tags tell the two versions apart. */
export function versionsOf({ previousName, from, to }: VersionMove): string {
  const tagOf = (version = '') => version.replace(/@.*/s, '');
  const shown = (version: string) =>
    tagOf(from) !== tagOf(to) && tagOf(version) ? tagOf(version) : version.replace(/(@\w+:\w{7})\w+/, '$1');
  if (from === undefined) return `${shown(to ?? '')} (new)`.trim();
  if (to === undefined) return `${shown(from)} (dropped)`;
  return `${previousName ? `${previousName}:` : ''}${shown(from)} → ${shown(to)}`;
}

export const placeOfLine = ({ file, line, removed }: EditedLine): string =>
  `${file}:${line}${removed ? ' (removed)' : ''}`;

const noiseList = (counts: DiffSummary['folded']): string =>
  Object.entries(counts)
    .map(([noise, amount]) => count(amount, ...NOISE[noise as Noise]))
    .join(', ');

export const foldedIn = (objects: readonly ObjectChange[]): string => noiseList(noiseIn(objects));

/** `hidden` are the objects that are not listed at all. */
export function foldedSentence({ summary }: Diff, hidden: readonly ObjectChange[]): string[] {
  const all = noiseList(summary.folded);
  const amount = hidden.reduce((sum, { destinations }) => sum + destinations.length, 0);
  const only = amount ? ` ${count(amount, 'object differs', 'objects differ')} in nothing else.` : '';
  return all ? [`Folded: ${all}.${only} Show them with --verbose.`] : [];
}

/** What a reviewer must not miss, and then what follows for whole units. Each sentence is given once, with all that it holds for. */
export function outcomesOf({ objects, units }: Diff): { subject: string; text: string; isGrave: boolean }[] {
  const all = [
    ...objects.flatMap((object) =>
      object.consequences.filter(isGrave).map((each) => ({ ...each, subject: titleOf(object) })),
    ),
    ...units.flatMap(({ unit = '', consequences }) => consequences.map((each) => ({ ...each, subject: unit }))),
  ];
  return [...groupBy(all, ({ text }) => text)]
    .map(([text, own]) => ({
      subject: someOf([...new Set(own.map(({ subject }) => subject))]),
      text,
      isGrave: isGrave(own[0]),
    }))
    .sort((a, b) => Number(b.isGrave) - Number(a.isGrave));
}

/** What the diff could not see of the change. */
export const blindSpotsOf = (diff: Diff): string[] => [
  ...warningsAbout(diff.base),
  ...[...groupBy(diff.uncompared, ({ reason }) => reason)].map(([reason, own]) => {
    const amount = own.reduce((sum, { objects }) => sum + objects, 0);
    return `Not compared: ${amount ? `${count(amount, 'object')} of ` : ''}${whereOf(own)}, since ${reason}.`;
  }),
  // A failed download that the change does not touch is only counted.
  ...alertsOf({ ...diff, gaps: diff.gaps.filter((gap) => gap.new) }),
];

export const coverageSentence = (diff: Diff): string[] =>
  diff.gaps.length || diff.passedOver.length ? [UNIT, coverageOf(diff)] : [];
