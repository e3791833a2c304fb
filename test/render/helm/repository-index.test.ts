import { expect, it } from 'vitest';
import { RepositoryIndex } from '../../../src/render/helm/remote/repository-index.ts';

const versionsIn = (text, name = 'shop') =>
  new RepositoryIndex(Buffer.from(text)).entriesOf(name).map(({ version }) => version);

const AS_HELM_WRITES = `apiVersion: v1
entries:
  my-shop:
  - annotations:
      notes: |
        shop:
        - version: 9.0.0
    version: 3.0.0
  shop:
  - created: "2020-01-01T00:00:00Z"
    version: 1.0.0+old
# a comment

  - created: "2021-01-01T00:00:00Z"
    version: 1.0.0+new
  shop.x:
  - version: 4.0.0
other:
  till:
  - version: 5.0.0
`;

it.each(['\n', '\r\n'])("reads a chart's own entries, the latest upload first, with line ends of %j", (end) => {
  const text = AS_HELM_WRITES.replaceAll('\n', end);
  expect(versionsIn(text)).toEqual(['1.0.0+new', '1.0.0+old']);
  expect(versionsIn(text, 'shop.x')).toEqual(['4.0.0']);
  expect(versionsIn(text, 'till')).toEqual([]);
});

it('does not parse the entries of other charts', () => {
  expect(versionsIn(AS_HELM_WRITES.replace('3.0.0', '[: ]]'))).toHaveLength(2);
});

it.each([
  '{"apiVersion":"v1","entries":{"shop":[{"version":"1.0.0"}]}}',
  'entries:\n  "shop":\n    - version: 1.0.0\n',
  'entries:\n  shop: [{version: 1.0.0}]\n',
  'entries:\n  a:\n  - &same {version: 1.0.0}\n  shop:\n  - *same\n',
])('reads another layout: %j', (text) => expect(versionsIn(text)).toEqual(['1.0.0']));
