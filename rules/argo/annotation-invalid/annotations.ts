/** How Argo CD's three ordering annotations can be written so that it does not read what was meant. */

import {
  ARGO_HOOK,
  DELETE_POLICY,
  type Field,
  getOrMake,
  type KubeObject,
  nearest,
  podOf,
  SYNC_OPTIONS,
  SYNC_WAVE,
} from '../../../src/analysis/index.ts';

const ORDER_KEYS = [ARGO_HOOK, DELETE_POLICY, SYNC_WAVE];
const KEYS = [...ORDER_KEYS, SYNC_OPTIONS];

const keysMeant = new Map<string, string | undefined>();

/** The annotation that `key` is a misspelling of. No other annotation of Argo CD is spelt as much like these. */
export function keyMeantBy(key: string): string | undefined {
  if (KEYS.includes(key)) return undefined;
  return getOrMake(keysMeant, key, () => {
    const moved = key.replace(/^(?:argoproj|argocd)\.io\//, 'argocd.argoproj.io/');
    return KEYS.includes(moved) ? moved : nearest(key, KEYS);
  });
}

export interface Misplaced {
  readonly key: string;
  readonly field: Field;
  readonly place: 'among the labels' | 'on the pod template' | 'on the Job template';
}

/** The ordering annotations that an object has only in a place where Argo CD does not read them. */
export function misplacedIn(object: KubeObject): Misplaced[] {
  const pod = object.is('', 'Pod') ? undefined : podOf(object)?.at('metadata');
  const places: [Field | undefined, Misplaced['place']][] = [
    [object.at('metadata', 'labels'), 'among the labels'],
    [pod?.at('annotations'), 'on the pod template'],
    [pod?.at('labels'), 'on the pod template'],
    [pod && object.at('spec', 'jobTemplate', 'metadata', 'annotations'), 'on the Job template'],
  ];
  const found: Misplaced[] = [];
  for (const key of ORDER_KEYS) {
    const [map, place] = places.find(([candidate]) => candidate?.present && candidate.at(key).present) ?? [];
    if (!map || !place || object.annotation(key).value !== undefined) continue;
    if (!isCopy(map.at(key))) found.push({ key, field: map.at(key), place });
  }
  return found;
}

/** kustomize writes `commonAnnotations` to pod templates as well. */
const isCopy = ({ origin }: Field): boolean => 'path' in origin && origin.path.includes('commonAnnotations');
