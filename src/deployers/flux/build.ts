import { cachePer } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import { attempt, buildFailure, Failure, type Rendered, rendered } from '../../model/rendered.ts';
import { buildKustomization, kustomizationFileIn, lossesOf } from '../../render/kustomize/index.ts';
import type { DeployContext } from '../deployer.ts';
import { type Directory, hasEdits, hasKustomization, kustomizationFor } from './generate.ts';
import type { Withheld } from './source-ignore.ts';

/** Builds that no field of a `spec` edits, by artifact and directory. Entry points and clusters repeat them. */
const unedited = cachePer<Withheld, string, Promise<Rendered>>();

/** Generates and builds a directory under a Kustomization's `spec`, up to but not including decryption. */
export function buildDirectory(context: DeployContext, directory: Directory, spec: Field): Promise<Rendered> {
  const work = () => build(context, directory, spec);
  // The faults of a generated kustomization point at `path`, which differs from unit to unit.
  if (hasEdits(spec) || !hasKustomization(context.repository, directory)) return work();
  return unedited(directory.withheld, `${spec.at('decryption').present} ${directory.path}`, work);
}

async function build(context: DeployContext, directory: Directory, spec: Field): Promise<Rendered> {
  const { repository } = context;
  const at = spec.at('path');
  if (repository.kind(directory.path) === 'file') {
    return rendered({ failures: [buildFailure(`path ${directory.path} is a file, not a directory`, at)] });
  }
  const kustomization = attempt(() => kustomizationFor(repository, directory, spec));
  const file = kustomizationFileIn(repository, directory.path);
  if (kustomization instanceof Failure) {
    return rendered({ inputs: file ? [file] : [], failures: [kustomization] });
  }

  const built = await buildKustomization(context, {
    directory: directory.path,
    at: at.origin,
    kustomization,
    inflatesCharts: false,
    withheld: directory.withheld,
    decrypts: spec.at('decryption').present,
  });
  return file && hasKustomization(repository, directory) ? { ...built, losses: lossesOf(repository, file) } : built;
}
