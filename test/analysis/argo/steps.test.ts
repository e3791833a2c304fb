import { expect, test } from 'vitest';
import { describeStep, isBefore, stepsOf } from '../../../src/analysis/argo/steps.ts';
import { unknownValue } from '../../../src/model/unknown.ts';
import { annotated } from './objects.ts';

test.each<[Record<string, string>, string[]]>([
  [{}, ['Sync']],
  [{ 'sync-wave': '+2' }, ['Sync wave 2']],
  [{ 'sync-wave': '1.5', 'helm.sh/hook-weight': '-3' }, ['Sync wave -3']],
  [{ hook: 'PostSync, PreSync' }, ['PreSync', 'PostSync']],
  [{ 'helm.sh/hook': 'pre-install,pre-upgrade' }, ['PreSync']],
  [{ hook: 'Sync', 'helm.sh/hook': 'pre-install' }, ['Sync']],
  [{ hook: 'presync', 'helm.sh/hook': 'post-upgrade' }, ['PostSync']],
  [{ hook: 'PostDelete', 'helm.sh/hook': 'pre-install' }, ['PreSync']],
  [{ hook: 'Skip', 'helm.sh/hook': 'pre-install' }, []],
  [{ hook: 'SyncFail' }, []],
  [{ 'helm.sh/hook': 'test' }, []],
  [{ 'helm.sh/hook': 'crd-install' }, ['Sync']],
])('%j is applied in %j', (annotations, steps) => {
  expect(stepsOf(annotated(annotations)).map(describeStep)).toEqual(steps);
});

test('an unknown wave is neither before nor after another, but its phase still counts', () => {
  const steps = stepsOf(annotated({ 'sync-wave': unknownValue('{{wave}}') }));
  expect(steps.map((step) => isBefore(step, { phase: 'Sync', wave: 9 }))).toEqual([false]);
  expect(steps.map((step) => isBefore({ phase: 'Sync', wave: -9 }, step))).toEqual([false]);
  expect(steps.map((step) => isBefore(step, { phase: 'PostSync', wave: -9 }))).toEqual([true]);
});
