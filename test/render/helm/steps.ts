/** Takes a chart through Helm's steps before the templates, both here and in the real Helm. */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { memoryTree } from '../../../src/host/tree.ts';
import { Field } from '../../../src/model/field.ts';
import { startOf } from '../../../src/model/origin.ts';
import { orThrow } from '../../../src/model/rendered.ts';
import { loadChart } from '../../../src/render/helm/chart/load.ts';
import { Repository } from '../../../src/snapshot/repository.ts';
import { renderContext } from '../../support/render-context.ts';
import { makeDirectory } from '../../support/repository.ts';
import { describeWith, PROGRAM_TIMEOUT, toolPath } from '../../support/tools.ts';

/** The chart that these files make in `app/`. Throws a `Failure`. */
export async function chartOf(files) {
  const entries = new Map(Object.entries(files).map(([name, content]) => [`app/${name}`, Buffer.from(content)]));
  const repository = new Repository({ tree: memoryTree(entries), files: [...entries.keys()] });
  const { chart } = await loadChart(renderContext(repository), { kind: 'local', path: 'app' }, startOf('deploy.sh'));
  return orThrow(chart);
}

export const valuesFile = (values) => new Field(values, { kind: 'yaml', file: 'prod.yaml', document: 0, path: [] });

/** `file#a.b` for a place in YAML, and else the file. */
export const placeOf = ({ file, path }) => (path ? `${file}#${path.join('.')}` : file);

export function runHelm(helm, [command, ...flags], files, values = {}) {
  const directory = makeDirectory(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`app/${name}`, text])),
  );
  return spawnSync(toolPath(helm === 3 ? 'helm3' : 'helm'), [command, join(directory, 'app'), '--values=-', ...flags], {
    input: JSON.stringify(values),
    encoding: 'utf8',
    env: {},
    timeout: PROGRAM_TIMEOUT,
  });
}

/** Declares the same tests for each Helm. `body` gets its major version. */
export function describeMajors(title, body) {
  describeWith('helm3', `${title} (Helm 3)`, () => body(3));
  describeWith('helm', `${title} (Helm 4)`, () => body(4));
}
