import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { makeDirectory } from '../support/repository.ts';
import { briefly, lintFiles } from '../support/run.ts';
import { describeWith, toolPath } from '../support/tools.ts';
import { startSchemaServer } from './schema-server.ts';

const GOOD = 'tree:\n  child:\n    size: 1\n';
const BAD = 'tree:\n  child:\n    size: large\n';

const deployed = (schema, values) => ({
  'deploy.sh': '#!/bin/sh\nhelm upgrade --install a ./app -f prod.yaml\nhelm upgrade --install b ./app\n',
  'prod.yaml': values,
  'app/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
  'app/values.schema.json': JSON.stringify(schema),
  'app/templates/a.yaml':
    'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\ndata:\n  a: {{ toJson .Values | quote }}\n',
});
const outcomeOf = (result) => [briefly(result), result.gaps.map(({ download }) => download)];
const REFUSED = [['error input/build-failed prod.yaml:3'], []];

/** The two files under `parts/` refer to each other, and claim the same `$id`. */
const NESTED = {
  '/values.json': { properties: { tree: { $ref: 'parts/tree.json' } } },
  '/parts/tree.json': {
    $id: 'same.json',
    properties: { child: { $ref: 'node.json#/node' }, name: { $ref: '#/$defs/a' } },
    $defs: { a: { type: 'string' } },
  },
  '/parts/node.json': {
    $id: 'same.json',
    node: { properties: { size: { $ref: '#/$defs/a' }, tree: { $ref: 'tree.json' } } },
    $defs: { a: { type: 'integer' } },
  },
};

it('downloads each file once, only with --fetch, and keeps it for later runs', async () => {
  const { url, requests } = await startSchemaServer(NESTED);
  const lint = async (values, fetch) =>
    outcomeOf(await lintFiles(deployed({ $ref: `${url}/values.json` }, values), { fetch }));
  expect([await lint(BAD, false), requests]).toEqual([[[], ['needed']], []]);
  expect(await lint(BAD, true)).toEqual(REFUSED);
  expect(await lint(BAD, false)).toEqual(REFUSED);
  expect(await lint(GOOD, false)).toEqual([[], []]);
  expect(requests).toEqual(Object.keys(NESTED));
});

it.each([[404], [403], ['<html>Sign in</html>'], [{ a: { type: 'int' } }], [{ b: {} }]])(
  'does not blame the repository for the answer %j',
  async (answer) => {
    const { url } = await startSchemaServer({ '/a.json': answer });
    const result = await lintFiles(deployed({ $ref: `${url}/a.json?token=hunter2#/a` }, BAD), { fetch: true });
    expect(outcomeOf(result)).toEqual([[], ['failed']]);
    expect(result.gaps[0].reason).toContain(`${url}/a.json, which`);
  },
);

it('stops at 100 files', async () => {
  const chain = Array.from({ length: 150 }, (_, at) => [`/${at}.json`, { $ref: `${at + 1}.json` }]);
  const { url, requests } = await startSchemaServer(Object.fromEntries(chain));
  const { findings, gaps } = await lintFiles(deployed({ $ref: `${url}/0.json` }, BAD), { fetch: true });
  expect([findings, requests.length]).toEqual([[], 100]);
  expect(gaps).toMatchObject([{ reason: expect.stringContaining('limit of 100 files') }]);
});

it('asks for nothing that is not reached, or that would not help', async () => {
  const { url, requests } = await startSchemaServer();
  const remote = { $ref: `${url}/a.json` };
  const lint = async (schema) => outcomeOf(await lintFiles(deployed(schema, BAD), { fetch: true }));
  expect(await lint({ $defs: { remote } })).toEqual([[], []]);
  expect(await lint({ allOf: [remote, { $ref: 'beside.json' }] })).toEqual([[], [undefined]]);
  expect(requests).toEqual([]);
});

describeWith(['helm', 'helm3'], 'Helm', () => {
  it.each(['helm', 'helm3'])('follows the same references: %s', async (helm) => {
    const { url } = await startSchemaServer(NESTED);
    const template = (
      values,
      schema = { $ref: `${url}/values.json`, $defs: { a: { $ref: `${url}/unreached.json` } } },
    ) =>
      promisify(execFile)(toolPath(helm), ['template', './app', '-f', 'prod.yaml'], {
        cwd: makeDirectory(deployed(schema, values)),
      });
    expect((await template(GOOD)).stdout).toContain('ConfigMap');
    await expect(template(BAD)).rejects.toThrow('got string, want integer');
    await expect(template(GOOD, { $ref: `${url}/absent.json` })).rejects.toThrow('404');
  });
});
