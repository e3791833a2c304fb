import { expect, it } from 'vitest';
import { normalizeUrl, withoutLogin } from '../../src/base/url.ts';

it.each([
  ['git@github.com:acme/shop.git', 'github.com/acme/shop'],
  ['github.com/Acme/shop', 'github.com/acme/shop'],
  ['ssh://git@github.com:acme/shop.git', 'github.com/acme/shop'],
  ['ssh://git@git.example.com:2222/acme/shop.git/', 'git.example.com/acme/shop'],
  ['https://user:token@gitlab.com/acme/team/shop//', 'gitlab.com/acme/team/shop'],
  ['https://acme@dev.azure.com/acme/web/_git/shop', 'dev.azure.com/acme/web/_git/shop'],
  ['oci://ghcr.io/acme/shop', 'ghcr.io/acme/shop'],
  ['https://github.com/acme/{{ .name }}.git', 'github.com/acme/{{ .name }}'],
  ['$URL', '$url'],
  ['', ''],
])('normalises %j', (url, normalised) => expect(normalizeUrl(url)).toBe(normalised));

it('drops a login, but not an @ in the path', () => {
  expect(withoutLogin('https://user:token@example.com/a')).toBe('https://example.com/a');
  expect(withoutLogin('https://example.com/a@v1')).toBe('https://example.com/a@v1');
});
