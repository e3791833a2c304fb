/** Many HelmReleases of one chart, which is downloaded once from a server on loopback. */
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { dump } from 'js-yaml';
import { create as createArchive } from 'tar';
import { toolPath } from '../scripts/lib/tools.mjs';
import { writeFiles, writeRepository } from './generate.mjs';
import { libraryChart, valuesOfApp } from './library-chart.mjs';
import { CLI, quoted } from './measure.mjs';

const ARCHIVE = 'app-1.0.0.tgz';
const INDEX = { apiVersion: 'v1', entries: { app: [{ name: 'app', version: '1.0.0', urls: [ARCHIVE] }] } };

/** Gives the repository, whose chart is then in the cache of `env`, and the `helm template` loop for the same releases. */
export async function downloadedReleases(directory, count, env) {
  const apps = Array.from({ length: count }, (_, index) => [`app-${index}`, valuesOfApp(`app-${index}`, index)]);
  writeFiles(directory, [...libraryChart(), ...apps.map(([name, values]) => [`values/${name}.yaml`, dump(values)])]);
  const archive = join(directory, ARCHIVE);
  createArchive({ cwd: directory, file: archive, gzip: true, sync: true }, ['app']);

  const server = createServer(({ url }, response) =>
    response.end(url === '/index.yaml' ? JSON.stringify(INDEX) : readFileSync(archive)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cwd = join(directory, 'fleet');
  try {
    writeRepository(cwd, [
      ['apps/source.yaml', source(`http://127.0.0.1:${server.address().port}`)],
      ...apps.map(([name, values]) => [`apps/${name}.yaml`, release(name, values)]),
    ]);
    // A chart that is not rendered would cost nothing, so any finding or gap stops the benchmark.
    await promisify(execFile)(process.execPath, [CLI, '--fetch', '--strict'], { cwd, env: { ...process.env, ...env } });
  } finally {
    server.close();
  }
  const template = ([name]) =>
    quoted(toolPath('helm'), 'template', name, archive, '--values', join(directory, `values/${name}.yaml`));
  return { cwd, loop: apps.map(template).join(' &&\n') };
}

const source = (url) =>
  dump({
    apiVersion: 'source.toolkit.fluxcd.io/v1',
    kind: 'HelmRepository',
    metadata: { name: 'acme', namespace: 'default' },
    spec: { interval: '1h', url },
  });

const release = (name, values) =>
  dump({
    apiVersion: 'helm.toolkit.fluxcd.io/v2',
    kind: 'HelmRelease',
    metadata: { name, namespace: 'default' },
    spec: {
      interval: '1h',
      chart: { spec: { chart: 'app', version: '1.0.0', sourceRef: { kind: 'HelmRepository', name: 'acme' } } },
      values,
    },
  });
