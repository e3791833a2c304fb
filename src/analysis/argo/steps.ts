import { memoize } from '../../base/collections.ts';
import { isInteger } from '../../base/text.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { argoHookOf } from '../../tools/argo/hooks.ts';

export const SYNC_WAVE = 'argocd.argoproj.io/sync-wave';
const HELM_WEIGHT = 'helm.sh/hook-weight';

const PHASES = ['PreSync', 'Sync', 'PostSync'] as const;
type Phase = (typeof PHASES)[number];

export interface Wave {
  /** `NaN` when it holds an unresolved variable, so that it is neither before nor after another. */
  readonly wave: number;
  /** Absent for the default, 0. */
  readonly waveAt?: Field | undefined;
}

/** A place in the order of a sync. Each step waits until the one before it is healthy. */
export interface SyncStep extends Wave {
  readonly phase: Phase;
  /** The hook annotation. Absent for a tracked object. */
  readonly phaseAt?: Field | undefined;
}

/** The step of an object with no annotations. */
export const DEFAULT_STEP: SyncStep = { phase: 'Sync', wave: 0 };

/** Follows gitops-engine's `syncwaves.Wave`, which falls back on Helm's hook weight. */
export function waveOf(object: KubeObject): Wave {
  for (const key of [SYNC_WAVE, HELM_WEIGHT]) {
    const waveAt = object.annotation(key);
    const text = waveAt.text() ?? '';
    if (isInteger(text) || waveAt.unknown) return { wave: Number(text), waveAt };
  }
  return { wave: 0 };
}

/** The steps in which a successful sync applies an object, earliest first. A hook may have several, or none. */
export const stepsOf = memoize((object: KubeObject): readonly SyncStep[] => {
  const hook = argoHookOf(object);
  const wave = waveOf(object);
  if (!hook) return [{ phase: 'Sync', ...wave }];
  return PHASES.filter((phase) => hook.types.has(phase)).map((phase) => ({
    phase,
    phaseAt: hook.types.get(phase),
    ...wave,
  }));
});

/** Negative when `a` comes first; `NaN` when that is not known. */
export const compareSteps = (a: SyncStep, b: SyncStep): number =>
  PHASES.indexOf(a.phase) - PHASES.indexOf(b.phase) || a.wave - b.wave;

export const isBefore = (a: SyncStep, b: SyncStep): boolean => compareSteps(a, b) < 0;

/** For messages: `PreSync`, `Sync wave 2`. */
export const describeStep = ({ phase, wave }: SyncStep): string => (wave ? `${phase} wave ${wave}` : phase);
