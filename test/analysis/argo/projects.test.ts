import { expect, test } from 'vitest';
import { listAgainst, permitsDestination, permitsSource } from '../../../rules/argo/project-denied/projects.ts';
import { objectOf } from './objects.ts';

const project = (spec: object) => objectOf('argoproj.io/v1alpha1', 'AppProject', 'retail', { spec });

test.each<[string[], string, boolean]>([
  [[], 'https://github.com/acme/fleet', false],
  [['*'], 'https://github.com/acme/fleet', true],
  [['https://github.com/*'], 'https://github.com/acme/fleet', false],
  [['https://github.com/**'], 'https://github.com/acme/fleet', true],
  [['https://github.com/Acme/fleet.git'], 'https://github.com/acme/Fleet', true],
  [['git@github.com:acme/*'], 'ssh://git@github.com/acme/fleet.git', true],
  [['git@github.com:acme/*'], 'https://github.com/acme/fleet', false],
  [['!https://github.com/acme/secret'], 'https://github.com/acme/fleet', true],
  [['*', '!git@github.com:acme/*'], 'git@github.com:acme/fleet.git', false],
])('sourceRepos %j permits %s: %s', (sourceRepos, url, permitted) => {
  expect(permitsSource(project({ sourceRepos }), url)).toBe(permitted);
});

const EDGE = { name: 'edge', server: 'https://edge.example.com' };
const ANY = { server: '*', namespace: '*' };

test.each<[object[], string, boolean]>([
  [[{ name: 'edge', namespace: 'shop-*' }], 'shop-prod', true],
  [[{ name: 'edge', namespace: 'shop-*' }], '', false],
  [[{ server: 'https://*.example.com', namespace: '{a,b}' }], 'b', true],
  [[{ name: 'core', namespace: '*' }], 'shop', false],
  [[{ server: '*', namespace: '!kube-system' }], 'shop', true],
  [[ANY, { server: '*', namespace: '!kube-*' }], 'kube-system', false],
  [[ANY, { server: '!https://edge.*', namespace: '*' }], 'shop', false],
])('destinations %j permit "%s": %s', (destinations, namespace, permitted) => {
  expect(permitsDestination(project({ destinations }), EDGE, namespace)).toBe(permitted);
});

test('a name whose URL is not in view may be any server, but its namespace still counts', () => {
  const limited = project({ destinations: [{ server: 'https://core.example.com', namespace: 'shop' }] });
  expect(permitsDestination(limited, { name: 'edge', server: undefined }, 'shop')).toBe(true);
  expect(permitsDestination(limited, { name: 'edge', server: undefined }, 'billing')).toBe(false);
});

const ALL = [{ group: '*', kind: '*' }];

test.each<[object, boolean, boolean]>([
  [{}, true, true],
  [{}, false, false],
  [{ namespaceResourceWhitelist: [] }, true, false],
  [{ clusterResourceWhitelist: [{ kind: 'Queue' }] }, false, false],
  [{ clusterResourceWhitelist: [{ group: 'acme.*', kind: 'Queue', name: 'ord*' }] }, false, true],
  [{ clusterResourceWhitelist: [{ group: 'acme.*', kind: 'Queue', name: 'mail' }] }, false, false],
  [{ clusterResourceWhitelist: ALL, clusterResourceBlacklist: [{ group: '*', kind: 'Queue' }] }, false, false],
])('%j permits a Queue (namespaced: %s): %s', (spec, namespaced, permitted) => {
  const queue = { group: 'acme.example', kind: 'Queue', name: 'orders' };
  expect(listAgainst(project(spec), queue, namespaced) === undefined).toBe(permitted);
});
