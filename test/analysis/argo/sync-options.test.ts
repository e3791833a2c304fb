import { expect, test } from 'vitest';
import { applyMethodOf, treatment } from '../../../src/tools/argo/sync-options.ts';
import { annotated, fieldOf } from './objects.ts';

const settings = (options: string[], number = '3.5') => ({
  syncOptions: fieldOf(options).items(),
  version: { number, assumed: false },
});

test.each<[string[], string, string, string]>([
  [[], '', '3.5', 'client-side'],
  [['ServerSideApply=true'], '', '3.5', 'server-side'],
  [[' ServerSideApply=true'], '', '3.5', 'client-side'],
  [['ServerSideApply=true'], 'ServerSideApply=false', '2.14', 'client-side'],
  [['ServerSideApply=true'], 'ServerSideApply=false', '2.13', 'server-side'],
  [['Replace=true'], 'Replace=false, ServerSideApply=true', '3.5', 'replace'],
])('%j with the annotation "%s" on %s is %s', (options, own, version, method) => {
  expect(applyMethodOf(settings(options, version), annotated({ 'sync-options': own }))).toBe(method);
});

test.each<[Record<string, string>, string[], string, boolean]>([
  [{}, ['Force=true', 'Replace=true'], 'tracked', false],
  [{ 'sync-options': 'Force=true' }, [], 'tracked', true],
  [{ 'sync-options': 'Force=true' }, ['ServerSideApply=true'], 'tracked', false],
  [{ 'sync-options': 'Force=true' }, ['ServerSideApply=true', 'Replace=true'], 'tracked', true],
  [{ hook: 'Sync' }, [], 'hook', true],
  [{ hook: 'Sync', 'helm.sh/hook-delete-policy': 'hook-failed' }, [], 'hook', false],
  [{ 'helm.sh/hook': 'pre-delete' }, [], 'hook', true],
  [{ hook: 'Skip' }, [], 'skipped', false],
  [{ hook: '' }, [], 'skipped', false],
  [{ 'helm.sh/hook': 'pre-rollback' }, [], 'skipped', false],
])('%j under %j is %s, recreated: %s', (annotations, options, role, recreated) => {
  expect(treatment(settings(options), annotated(annotations))).toEqual({ role, recreated });
});

test.each([
  ['2.10.9', false],
  ['2.10.10', true],
  ['2.11.0', false],
  ['2.11.1', true],
])('Force=true on %s is read: %s', (version, recreated) => {
  expect(treatment(settings([], version), annotated({ 'sync-options': 'Force=true' })).recreated).toBe(recreated);
});
