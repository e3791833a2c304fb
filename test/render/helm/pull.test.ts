import { expect, it } from 'vitest';
import { unknownValue } from '../../../src/model/unknown.ts';
import { pullOf } from '../../../src/render/helm/remote/pull.ts';

const pull = (chart) =>
  pullOf({ kind: 'remote', repository: 'https://charts.example.com', name: 'shop', version: '1.0.0', ...chart });

it('puts the text of a repository only in the value of a flag, or after the flags', () => {
  expect(pull({ version: '--untar' }).args).toEqual([
    '--repo=https://charts.example.com',
    '--version=--untar',
    '--',
    'shop',
  ]);
});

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
  expect(pull({ repository: 'oci://example.com', version: '1.0.0_b1' }).args).toContain('--version=1.0.0+b1');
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
  ['oci://registry.example.com/charts', false, 'never'],
  ['oci://localhost.example.com/charts', false, 'never'],
  ['oci://127.0.0.1.example.com/charts', false, 'never'],
  ['oci://localhost:1@example.com/charts', false, 'never'],
  ['oci://registry.example.com/charts', true, 'at once'],
  ['oci://localhost:5000', false, 'after TLS'],
  ['oci://[::1]:5000/charts', false, 'after TLS'],
])('uses plain HTTP for %s (insecure: %s) %s', (repository, plainHttp, when) => {
  const { args, withoutTls } = pull({ repository, plainHttp });
  expect(args.includes('--plain-http') ? 'at once' : withoutTls ? 'after TLS' : 'never').toBe(when);
});
