/** Finds the values that a rendered field shows. */

import { memoize } from '../../../base/collections.ts';
import { Field } from '../../../model/field.ts';
import { startsWith } from '../../../model/field-path.ts';
import type { Path } from '../../../model/origin.ts';
import type { Member } from '../chart/members.ts';
import { counterparts, valueAt } from '../probes/compare.ts';
import { runHelm } from '../run/helm.ts';
import { type Rendering, renderingOf } from '../run/rendering.ts';
import type { Plan } from '../run/setup.ts';
import type { Action } from '../templates/lexer.ts';
import { valuePathsIn } from '../templates/references.ts';
import { overriding } from '../values/merge.ts';

const MAX_FEEDS = 3;
const MAX_CANDIDATES = 200;
/** Numbers that stand in for values count up from here. They still print as integers. */
const FIRST_PROBE = 731_000;

export interface Feed {
  readonly path: Path;
  readonly field: Field;
}

interface Target {
  readonly document: number;
  readonly path: Path;
  readonly member: Member;
  /** Those on its line, or under the key that encloses it. */
  readonly actions: readonly Action[];
  readonly isOwnLine: boolean;
}

const leavesOf = memoize((plan: Plan): readonly Feed[] =>
  [...plan.effective.leaves()].map(([path, field]) => ({ path, field })).filter(({ field }) => field.text()),
);

export async function feedsOf(rendering: Rendering, target: Target): Promise<Feed[]> {
  const { plan } = rendering.task;
  const whole = new Field(valueAt(rendering.output.documents[target.document]?.value, target.path), plan.request.at);
  // A mapping or list is found by way of its first scalar.
  const [[below, leaf] = [[], whole]] = whole.leaves();
  const text = leaf.text();
  if (!text) return [];
  const feeds = await feedsOfScalar(rendering, { ...target, path: [...target.path, ...below] }, text);
  return feeds.slice(0, MAX_FEEDS).flatMap((feed) => {
    if (!below.length) return [feed];
    const path = feed.path.slice(0, -below.length);
    return feed.path.at(-1) === below.at(-1) ? [{ path, field: plan.effective.at(...path) }] : [];
  });
}

async function feedsOfScalar(rendering: Rendering, target: Target, text: string): Promise<Feed[]> {
  const { scope } = target.member;
  const named = target.actions
    .flatMap(valuePathsIn)
    .flatMap(({ path }) => [[...scope, ...path], ...(path[0] === 'global' ? [path] : [])]);
  const isNamed = ({ path }: Feed) => named.some((prefix) => startsWith(path, prefix));
  const isPart = ({ field }: Feed) => target.isOwnLine && holdsWord(text, field.text() ?? '');
  const candidates = leavesOf(rendering.task.plan).filter((feed) =>
    feed.field.text() === text
      ? target.isOwnLine || feed.path.at(-1) === target.path.at(-1) || typeof target.path.at(-1) === 'number'
      : isPart(feed) && (isNamed(feed) || (feed.field.string()?.length ?? 0) > 2),
  );
  // What the line itself names needs no render, unless it names several that are equal.
  const direct = candidates.filter(isNamed);
  if (direct.length && new Set(direct.map(({ field }) => field.text())).size === direct.length) return direct;
  return probe(rendering, target, (direct.length ? direct : candidates).slice(0, MAX_CANDIDATES));
}

/** The values of an app of apps that it copies into a text of values, where this one stands. */
export async function copiedFrom({ origin, value }: Field): Promise<Feed[]> {
  if (origin.kind !== 'embedded' || origin.host.kind !== 'template') return [];
  const parent = renderingOf(origin.host.render);
  if (!parent) return [];
  const alike = leavesOf(parent.task.plan).filter(
    ({ path, field }) => field.value === value && startsWith(path.slice(-origin.path.length), origin.path),
  );
  return alike.length > 1 ? probe(parent, origin.host, alike.slice(0, MAX_CANDIDATES)) : alike;
}

function holdsWord(text: string, word: string): boolean {
  const index = text.indexOf(word);
  return index >= 0 && !/[a-z\d]/i.test(text.charAt(index - 1) + text.charAt(index + word.length));
}

/** Gives each candidate a distinct value, and sees which arrives. If they break the render, tries them in halves. */
async function probe(
  rendering: Rendering,
  target: Pick<Target, 'document' | 'path'>,
  candidates: readonly Feed[],
  tries = 3,
): Promise<Feed[]> {
  if (!candidates.length || !tries) return [];
  const { task, variant, output } = rendering;
  const changes = candidates.map(({ path, field }, index) => {
    const number = FIRST_PROBE + index;
    return [path, field.string() === undefined ? number : `v${number}`] as const;
  });
  const values = overriding(task.plan.values, task.plan.effective, changes);
  const { documents } = await runHelm(task, { ...variant, values, withoutSchemas: true });
  const arrived = valueAt(counterparts(output.documents, documents)[target.document]?.value, target.path);
  if (arrived !== undefined)
    return candidates.filter((_, index) => String(arrived).includes(String(FIRST_PROBE + index)));
  if (candidates.length === 1) return [];
  const middle = candidates.length >> 1;
  const halves = [candidates.slice(0, middle), candidates.slice(middle)];
  return (await Promise.all(halves.map((half) => probe(rendering, target, half, tries - 1)))).flat();
}
