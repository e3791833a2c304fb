/** Finds the values that a rendered field shows. */

import { memoize } from '../../../base/collections.ts';
import { Field } from '../../../model/field.ts';
import { startsWith } from '../../../model/field-path.ts';
import type { Path } from '../../../model/origin.ts';
import type { Member } from '../chart/members.ts';
import { counterparts, valueAt } from '../run/documents.ts';
import { runHelm } from '../run/helm.ts';
import type { Release } from '../run/release.ts';
import { type Rendering, renderingOf } from '../run/rendering.ts';
import type { Action } from '../templates/actions.ts';
import { valuePathsIn } from '../templates/references.ts';
import { overriding } from '../values/merge.ts';

const MAX_VALUES_SHOWN = 3;
const MAX_CANDIDATES = 200;
/** Numbers that stand in for values count up from here. They still print as integers. */
const FIRST_SENTINEL = 731_000;

export interface ChartValue {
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

const leavesOf = memoize((release: Release): readonly ChartValue[] =>
  [...release.effective.leaves()].map(([path, field]) => ({ path, field })).filter(({ field }) => field.text()),
);

export async function valuesBehind(rendering: Rendering, target: Target): Promise<ChartValue[]> {
  const { release } = rendering.setup;
  const whole = new Field(valueAt(rendering.output.documents[target.document]?.value, target.path), release.request.at);
  // A mapping or list is found by way of its first scalar.
  const [[below, leaf] = [[], whole]] = whole.leaves();
  const text = leaf.text();
  if (!text) return [];
  const inputs = await valuesBehindScalar(rendering, { ...target, path: [...target.path, ...below] }, text);
  return inputs.slice(0, MAX_VALUES_SHOWN).flatMap((input) => {
    if (!below.length) return [input];
    const path = input.path.slice(0, -below.length);
    return input.path.at(-1) === below.at(-1) ? [{ path, field: release.effective.at(...path) }] : [];
  });
}

async function valuesBehindScalar(rendering: Rendering, target: Target, text: string): Promise<ChartValue[]> {
  const { scope } = target.member;
  const named = target.actions
    .flatMap(valuePathsIn)
    .flatMap(({ path }) => [[...scope, ...path], ...(path[0] === 'global' ? [path] : [])]);
  const isNamed = ({ path }: ChartValue) => named.some((prefix) => startsWith(path, prefix));
  const isPart = ({ field }: ChartValue) => target.isOwnLine && holdsWord(text, field.text() ?? '');
  const candidates = leavesOf(rendering.setup.release).filter((input) =>
    input.field.text() === text
      ? target.isOwnLine || input.path.at(-1) === target.path.at(-1) || typeof target.path.at(-1) === 'number'
      : isPart(input) && (isNamed(input) || (input.field.string()?.length ?? 0) > 2),
  );
  // A value that the template line names needs no render to confirm it, unless the line names several that are equal.
  const direct = candidates.filter(isNamed);
  if (direct.length && new Set(direct.map(({ field }) => field.text())).size === direct.length) return direct;
  return confirmWithSentinels(rendering, target, (direct.length ? direct : candidates).slice(0, MAX_CANDIDATES));
}

/**
 * For a value inside the `values` text of an Application that a chart rendered: the values of that chart that were
 * copied there.
 */
export async function copiedFrom({ origin, value }: Field): Promise<ChartValue[]> {
  if (origin.kind !== 'embedded' || origin.host.kind !== 'template') return [];
  const parent = renderingOf(origin.host.render);
  if (!parent) return [];
  const alike = leavesOf(parent.setup.release).filter(
    ({ path, field }) => field.value === value && startsWith(path.slice(-origin.path.length), origin.path),
  );
  return alike.length > 1 ? confirmWithSentinels(parent, origin.host, alike.slice(0, MAX_CANDIDATES)) : alike;
}

function holdsWord(text: string, word: string): boolean {
  const index = text.indexOf(word);
  return index >= 0 && !/[a-z\d]/i.test(text.charAt(index - 1) + text.charAt(index + word.length));
}

/** Gives each candidate a distinct value, and sees which arrives. If they break the render, tries them in halves. */
async function confirmWithSentinels(
  rendering: Rendering,
  target: Pick<Target, 'document' | 'path'>,
  candidates: readonly ChartValue[],
  tries = 3,
): Promise<ChartValue[]> {
  if (!candidates.length || !tries) return [];
  const { setup, variant, output } = rendering;
  const changes = candidates.map(({ path, field }, index) => {
    const number = FIRST_SENTINEL + index;
    return [path, field.string() === undefined ? number : `v${number}`] as const;
  });
  const values = overriding(setup.release.values, setup.release.effective, changes);
  const { documents } = await runHelm(setup, { ...variant, values, withoutSchemas: true });
  const arrived = valueAt(counterparts(output.documents, documents)[target.document]?.value, target.path);
  if (arrived !== undefined)
    return candidates.filter((_, index) => String(arrived).includes(String(FIRST_SENTINEL + index)));
  if (candidates.length === 1) return [];
  const middle = candidates.length >> 1;
  const halves = [candidates.slice(0, middle), candidates.slice(middle)];
  return (await Promise.all(halves.map((half) => confirmWithSentinels(rendering, target, half, tries - 1)))).flat();
}
