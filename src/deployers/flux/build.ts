import type { Field } from '../../model/field.ts';
import { originId } from '../../model/origin.ts';
import { attempt, buildFailure, Failure, type Rendered, rendered } from '../../model/rendered.ts';
import type { Version } from '../../model/version.ts';
import {
  buildKustomization,
  kustomizationFileIn,
  lossesOf,
  type OlderKustomize,
} from '../../render/kustomize/index.ts';
import { fieldKey } from '../../snapshot/keys.ts';
import type { DeployContext } from '../deployer.ts';
import { type Directory, editsIn, hasKustomization, type ImageEdit, kustomizationFor } from './generate.ts';
import { kustomizeOf } from './kustomize-version.ts';

/** Generates and builds a directory under a Kustomization's `spec`, up to but not including decryption. */
export function buildDirectory(
  context: DeployContext,
  directory: Directory,
  spec: Field,
  images: ImageEdit = 'merges',
  flux?: Version,
): Promise<Rendered> {
  const { repository } = context;
  const version = kustomizeOf(context, directory.path, flux);
  // The faults of a generated kustomization point at `path`. Other builds can serve every unit with the same edits.
  const cause = hasKustomization(repository, directory) ? '' : originId(spec.at('path').origin);
  const parts = [
    directory.path,
    directory.filter.id,
    spec.at('decryption').present,
    cause,
    version,
    images,
    ...editsIn(spec).map(([key, edit]) => key + fieldKey(edit)),
  ];
  return repository.query(`flux build ${parts.join('\0')}`, (read) =>
    build({ ...context, repository: read }, directory, spec, images, version),
  );
}

async function build(
  context: DeployContext,
  directory: Directory,
  spec: Field,
  images: ImageEdit,
  version: OlderKustomize,
): Promise<Rendered> {
  const { repository } = context;
  const at = spec.at('path');
  if (repository.kind(directory.path) === 'file') {
    return rendered({ failures: [buildFailure(`path ${directory.path} is a file, not a directory`, at)] });
  }
  const kustomization = attempt(() => kustomizationFor(repository, directory, spec, images));
  const file = kustomizationFileIn(repository, directory.path);
  if (kustomization instanceof Failure) {
    return rendered({ inputs: file ? [file] : [], failures: [kustomization] });
  }

  const built = await buildKustomization(context, {
    directory: directory.path,
    at: at.origin,
    kustomization,
    inflatesCharts: false,
    version,
    filter: directory.filter,
    decrypts: spec.at('decryption').present,
  });
  // kustomize lets this pass, and the controller's `build` does not.
  const bare = built.objects.find((object) => !object.at('apiVersion').text());
  if (bare) {
    const failure = buildFailure(`${bare.title} has no apiVersion`, bare.at('kind'));
    return rendered({ inputs: built.inputs, failures: [failure] });
  }
  return file && hasKustomization(repository, directory) ? { ...built, losses: lossesOf(repository, file) } : built;
}
