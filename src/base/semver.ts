/** Follows Masterminds/semver 3, which Helm and Sprig use. npm's `semver` reads both versions and ranges differently. */
import { BoundedMap, getOrMake } from './collections.ts';

export interface Version {
  readonly major: bigint;
  readonly minor: bigint;
  readonly patch: bigint;
  readonly prerelease: string;
  readonly metadata: string;
}

/** One comparison, such as `>= 1.2`. */
interface Term {
  readonly test: Test;
  /** With zeros from the first wildcard on. */
  readonly bound: Version;
  /** The first part that is missing or a wildcard. */
  readonly wild: (typeof PARTS)[number] | undefined;
}

type Test = (version: Version, term: Term) => boolean;

/** It holds if all the terms of any one group do. */
type Constraint = readonly (readonly Term[])[];

/** Of a version and of a constraint. The patterns below would be slow on a much longer text. */
export const MAX_LENGTH = 512;
const MAX_UINT64 = 2n ** 64n - 1n;

const PARTS = ['major', 'minor', 'patch'] as const;
const SPACE = '[ \\t\\n\\f\\r]';
const LABELS = '[\\dA-Za-z-]+(?:\\.[\\dA-Za-z-]+)*';
const versionOf = (part: string) => `v?(${part})(?:\\.(${part}))?(?:\\.(${part}))?(?:-(${LABELS}))?(?:\\+(${LABELS}))?`;
const BOUND = versionOf('[\\d|xX*]+');
const COMPARISON = `(?:(!=|>=|=>|<=|=<|~>|[=><~^])${SPACE}*)?${BOUND}`;

const VERSION = new RegExp(`^${versionOf('\\d+')}$`);
const TERM = new RegExp(COMPARISON, 'g');
const GROUP = new RegExp(`^${SPACE}*${COMPARISON}(?:(?:${SPACE}+|${SPACE}*,${SPACE}*)${COMPARISON})*${SPACE}*$`);
const RANGE = new RegExp(`${SPACE}*(${BOUND})${SPACE}+-${SPACE}+(${BOUND})${SPACE}*`, 'g');

/** Follows `NewVersion`, which takes `v1.2` and leading zeros too. */
export function parseVersion(text: string): Version | undefined {
  const match = text.length <= MAX_LENGTH && VERSION.exec(text);
  if (!match) return undefined;
  const [, major = 0, minor = 0, patch = 0, prerelease = '', metadata = ''] = match;
  const version = { major: BigInt(major), minor: BigInt(minor), patch: BigInt(patch), prerelease, metadata };
  const isValid = PARTS.every((part) => version[part] <= MAX_UINT64) && !/(?:^|\.)0\d+(?:\.|$)/.test(prerelease);
  return isValid ? version : undefined;
}

export const isVersion = (text: string): boolean => parseVersion(text) !== undefined;

const order = <T>(a: T, b: T): number => (a < b ? -1 : a > b ? 1 : 0);

export function compareVersions(a: Version, b: Version): number {
  const byNumbers = order(a.major, b.major) || order(a.minor, b.minor) || order(a.patch, b.patch);
  if (byNumbers) return byNumbers;
  // A release comes after its prereleases.
  if (!a.prerelease || !b.prerelease) return order(b.prerelease, a.prerelease);
  const [ours, theirs] = [a.prerelease.split('.'), b.prerelease.split('.')];
  const at = ours.findIndex((label, index) => label !== theirs[index]);
  const [our, their] = [ours[at], theirs[at]];
  if (our === undefined || their === undefined) return order(ours.length, theirs.length);
  if (isNumber(our) && isNumber(their)) return order(BigInt(our), BigInt(their));
  return order(isNumber(their), isNumber(our)) || order(our, their);
}

const isNumber = (label: string): boolean => /^\d+$/.test(label) && BigInt(label) <= MAX_UINT64;

const atLeast: Test = (version, { bound }) => compareVersions(version, bound) >= 0;

/** It goes by the parts before the wildcard. A bare `*` counts as `0.0.0`. */
const orderByPrefix = (version: Version, { bound, wild }: Term): number =>
  order(version.major, bound.major) || (wild === 'minor' ? 0 : order(version.minor, bound.minor));

const isPartial = ({ wild }: Term): boolean => wild === 'minor' || wild === 'patch';

const atMost: Test = (version, term) =>
  (term.wild ? orderByPrefix(version, term) : compareVersions(version, term.bound)) <= 0;

const above: Test = (version, term) =>
  (isPartial(term) ? orderByPrefix(version, term) : compareVersions(version, term.bound)) > 0;

const tilde: Test = (version, term) =>
  atLeast(version, term) &&
  (orderByPrefix(version, term) === 0 || (!isPartial(term) && PARTS.every((part) => term.bound[part] === 0n)));

const equal: Test = (version, term) => (term.wild ? tilde(version, term) : compareVersions(version, term.bound) === 0);

const unequal: Test = (version, term) =>
  isPartial(term)
    ? orderByPrefix(version, term) !== 0 || (term.wild === 'patch' && version.prerelease !== term.bound.prerelease)
    : compareVersions(version, term.bound) !== 0;

const caret: Test = (version, term) => {
  const { bound, wild } = term;
  const fixed = bound.major || wild === 'minor' ? 1 : bound.minor || wild === 'patch' ? 2 : 3;
  return atLeast(version, term) && PARTS.slice(0, fixed).every((part) => version[part] === bound[part]);
};

const TESTS: Readonly<Record<string, Test>> = {
  '!=': unequal,
  '>': above,
  '<': (version, term) => !atLeast(version, term),
  '>=': atLeast,
  '=>': atLeast,
  '<=': atMost,
  '=<': atMost,
  '~': tilde,
  '~>': tilde,
  '^': caret,
};

function parseTerm([, operator = '=', major, minor, patch, prerelease]: RegExpMatchArray): Term | undefined {
  const parts = [major, minor, patch];
  const wildAt = parts.findIndex((part) => part === undefined || /^[xX*]$/.test(part));
  if (wildAt >= 0) parts.fill('0', wildAt);
  const bound = parseVersion(parts.join('.') + (prerelease ? `-${prerelease}` : ''));
  return bound && { test: TESTS[operator] ?? equal, bound, wild: PARTS[wildAt] };
}

/** Follows `NewConstraint`. */
function parseConstraint(text: string): Constraint | undefined {
  const groups = text.replace(RANGE, '>= $1, <= $7 ').split('||');
  if (!groups.every((group) => GROUP.test(group))) return undefined;
  const constraint = groups.map((group) => [...group.matchAll(TERM)].map(parseTerm));
  return constraint.every((terms) => terms.every((term) => term !== undefined)) ? constraint : undefined;
}

const constraints = new BoundedMap<string, Constraint | undefined>(500);

function constraintOf(text: string): Constraint | undefined {
  return text.length > MAX_LENGTH ? undefined : getOrMake(constraints, text, () => parseConstraint(text));
}

export const isConstraint = (text: string): boolean => constraintOf(text) !== undefined;

/** `undefined` if either does not parse. A prerelease meets only a group that names one. */
export function satisfies(version: string, constraint: string): boolean | undefined {
  const parsed = parseVersion(version);
  return (
    parsed &&
    constraintOf(constraint)?.some(
      (terms) =>
        (!parsed.prerelease || terms.some(({ bound }) => bound.prerelease)) &&
        terms.every((term) => term.test(parsed, term)),
    )
  );
}
