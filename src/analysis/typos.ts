/** Fixes for misspelt words. `onlySlipOf` says whether a word has one right answer. */

import { relativePath } from '../base/path.ts';
import { type Field, isMapping, originOf } from '../model/field.ts';
import type { KubeObject } from '../model/object.ts';
import type { Origin } from '../model/origin.ts';
import type { Fix } from '../model/rule.ts';
import type { Unit } from '../model/world.ts';
import { ARGO_HOOK } from '../tools/argo/hooks.ts';
import { HELM_HOOK } from '../tools/helm/hooks.ts';

/** Writes `meant` at a key, a scalar or part of one, provided that the file has `written` there. */
export function respelling(
  at: Field | Origin,
  written: string | undefined,
  meant: string | undefined,
  safe = true,
): Fix | undefined {
  if (written === undefined || meant === undefined) return undefined;
  return { safe, isExclusive: true, edits: [{ replace: originOf(at), text: meant, was: written }] };
}

const DESTRUCTIVE =
  /^(?:prune|force|delet(?:e|ed|ion)|replace|recreate|uninstall|rollback|cleanup|purge|ttl|finalizers|automated)$/;

/** Whether a key or a choice, or a key in the value under it, turns on something that deletes or re-runs. */
export function mayDestroy(word: string, value?: unknown): boolean {
  if (word.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).some((part) => DESTRUCTIVE.test(part.toLowerCase()))) return true;
  const entries = isMapping(value) || Array.isArray(value) ? Object.entries(value) : [];
  return entries.some(([key, inner]) => mayDestroy(key, inner));
}

/**
 * Whether a chart can be given a value that it has so far ignored. A value that is off may remove objects, a name may
 * replace them, and any upgrade runs the hooks again. `--fix` also checks that the chart still renders all its objects.
 */
export function isHarmlessValue({ objects }: Unit, key: string, value: unknown): boolean {
  const runsAgain = (object: KubeObject) =>
    object.is('batch', 'Job') ||
    object.annotation(ARGO_HOOK).present ||
    /upgrade/.test(object.annotation(HELM_HOOK).text() ?? '');
  return Boolean(value) && !/Override$|^existing/.test(key) && !mayDestroy(key, value) && !objects.some(runsAgain);
}

/**
 * Whether one of these units already deploys the path. Then the missing one was more likely removed than misspelt, and
 * to deploy another's objects in its place would prune its own.
 */
export function isPathOfAny(units: readonly Unit[], path: string | undefined): boolean {
  const pathsOf = (unit: Unit) => {
    if (unit.deployer === 'argo') return unit.sources.map(({ field }) => field.at('path').text());
    return unit.deployer === 'flux' ? [unit.spec.at('path').text()] : [];
  };
  const isSame = (other?: string) => other !== undefined && relativePath(other, path ?? '') === '.';
  return path !== undefined && units.flatMap(pathsOf).some(isSame);
}
