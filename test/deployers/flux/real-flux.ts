/** Runs the real `flux build kustomization`, which needs no cluster under `--dry-run`. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { parseValues } from '../../../src/yaml/parse.ts';
import { makeDirectory } from '../../support/repository.ts';
import { PROGRAM_TIMEOUT, toolPath } from '../../support/tools.ts';
import { yaml } from './manifests.ts';

/**
 * The `objects` that Flux builds for a Kustomization, or its `error`. `root` must be a scratch copy of the repository,
 * since Flux edits the kustomization in place.
 */
export function fluxBuild(root, declaration, ...flags) {
  const home = makeDirectory({ 'declaration.yaml': yaml(declaration) });
  const { metadata, spec } = declaration;
  const args = [
    ...['build', 'kustomization', metadata.name, '--namespace', metadata.namespace, '--dry-run', ...flags],
    ...['--path', join(root, spec.path), '--kustomization-file', join(home, 'declaration.yaml')],
  ];
  const options = { env: { HOME: home }, timeout: PROGRAM_TIMEOUT, maxBuffer: 2 ** 28 };
  return new Promise((resolve, reject) => {
    execFile(toolPath('flux'), args, options, (failure, stdout, stderr) => {
      // Without an exit status it was killed or never started, which says nothing about the build.
      if (failure && typeof failure.code !== 'number') reject(failure);
      else if (failure) resolve({ error: stderr });
      else resolve({ objects: parseValues(stdout, 'kubectl').filter(Boolean).map(withoutOwnerLabels) });
    });
  });
}

/** Flux marks each object with the Kustomization that applies it. synclint has the unit for that. */
function withoutOwnerLabels({ metadata: { labels, ...metadata }, ...object }) {
  const own = Object.entries(labels).filter(([key]) => !/^kustomize\.toolkit\.fluxcd\.io\/name(space)?$/.test(key));
  return { ...object, metadata: { ...metadata, ...(own.length && { labels: Object.fromEntries(own) }) } };
}
