import { expect, it } from 'vitest';
import { levelOf } from '../../src/engine/findings/level.ts';

const declaration = { doubts: [] };
const object = { doubts: [] };
const unitWith = (doubts, more = {}) => ({ doubts, declaration, cluster: { doubts: [] }, ...more });
const rule = { level: 'error', doubts: { 'open-input': 'off', 'trial-install': 'note', 'version-assumed': 'warning' } };

it.each([
  ['no doubt', { unit: unitWith([]), object }, 'error', 'error'],
  ['a doubt that the rule does not name', { unit: unitWith(['flags-unseen']) }, 'error', 'error'],
  ['a doubt under which the rule is silent', { unit: unitWith(['open-input']) }, 'off', 'off'],
  ['a doubt that lowers the rule', { unit: unitWith(['trial-install']) }, 'note', 'error'],
  ["a report's own word", { unit: unitWith(['open-input']), doubts: { 'open-input': 'warning' } }, 'warning', 'error'],
  ['a doubt that the report rests on', { restsOn: ['version-assumed'] }, 'warning', 'error'],
  ['unseen values, on an object', { unit: unitWith(['values-unseen']), object }, 'warning', 'warning'],
  ['unseen values, on the declaration', { unit: unitWith(['values-unseen']), object: declaration }, 'error', 'error'],
  ["a parent's unseen values", { unit: unitWith([], { parent: unitWith(['values-unseen']) }) }, 'warning', 'warning'],
  ['a retired cluster', { unit: unitWith([], { cluster: { doubts: ['retired'] } }) }, 'note', 'note'],
])('gives a level for %s, by default and when configured as an error', (_, report, usual, configured) => {
  expect([levelOf(report, rule, undefined), levelOf(report, rule, 'error')]).toEqual([usual, configured]);
});
