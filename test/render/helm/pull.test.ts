import { expect, it } from 'vitest';
import { unknownValue } from '../../../src/model/unknown.ts';
import { pullOf } from '../../../src/render/helm/remote/pull.ts';

const pull = (chart) =>
  pullOf({ kind: 'remote', repository: 'https://charts.example.com', name: 'shop', version: '1.0.0', ...chart });

it.each([
  'file:///charts',
  's3://bucket',
  'git+https://example.com/c',
  '--untar',
  'https://',
  'https://a\nb',
  'HTTP:/x',
])('refuses the address %j', (repository) =>
  expect(pull({ repository })).toBe('only http, https and oci addresses are downloaded'),
);

it.each([
  { name: '--untar' },
  { name: '../shop' },
  { name: '' },
  { name: 's3://a' },
  { version: '1\0' },
  { digest: 'md5:1' },
])('refuses %j', (chart) => expect(pull(chart)).toBe('its name or version is not valid'));

it('turns a tag back into its version', () => {
  expect(pull({ repository: 'oci://example.com', version: '1.0.0_b1' }).version).toBe('1.0.0+b1');
});

it('asks for nothing that holds an unknown value', () => {
  expect(pull({ version: unknownValue('VERSION') })).toBe('its address or version is not known');
});

it.each([
  ['1.0.0', true],
  ['v1.0.0-rc.1+build.5', true],
  ['1.0', false],
  ['1.0.x', false],
  ['^1.0.0', false],
  [undefined, false],
])('knows whether %s can come to mean another chart', (version, isPinned) => {
  expect(pull({ version }).isPinned).toBe(isPinned);
});

it.each([
  ['oci://registry.example.com/charts', false, false],
  ['oci://registry.example.com/charts', true, true],
  ['oci://localhost.example.com/charts', true, true],
  ['oci://localhost:5000', true, false],
  ['oci://[::1]:5000/charts', true, false],
])('for %s (insecure: %s), starts with plain HTTP: %s', (repository, plainHttp, expected) => {
  expect(pull({ repository, plainHttp }).plainHttp).toBe(expected);
});
