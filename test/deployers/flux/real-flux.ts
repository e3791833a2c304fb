/** Runs the real `flux build kustomization`, which needs no cluster under `--dry-run`. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { typeName } from '../../../src/model/field.ts';
import { KubeObject } from '../../../src/model/object.ts';
import { causedBy } from '../../../src/model/write.ts';
import { parseValues } from '../../../src/yaml/parse.ts';
import { makeDirectory } from '../../support/repository.ts';
import { PROGRAM_TIMEOUT, toolPath } from '../../support/tools.ts';
import { yaml } from './manifests.ts';

export const REAL_VERSION = '2.8.8';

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

/** The objects on which synclint expects substitution to fail the build. */
export const refusedIn = ({ substitution: { runs, unparsed, mistyped } }) =>
  runs ? [...unparsed, ...mistyped.filter(({ becomes }) => becomes === 'invalid')].map(({ object }) => object) : [];

/** A unit and Flux's build of it, in forms that are equal if the two agree. */
export function comparable(unit, real) {
  const fails = unit.failures.length > 0 || refusedIn(unit).length > 0;
  if (fails || !real.objects) return { ours: fails ? 'fails' : 'builds', theirs: real.objects ? 'builds' : 'fails' };
  const ours = new Map(unit.objects.map((object) => [object.title, object]));
  const built = real.objects.map((value) => new KubeObject(causedBy(unit.declaredAt, value)));
  const theirs = new Map(built.map((object) => [object.title, object]));
  // Where a string becomes something else, synclint keeps the string and notes the type.
  for (const {
    object: { title },
    path,
    becomes,
  } of unit.substitution.mistyped) {
    const put = (objects, type) =>
      objects.has(title) && objects.set(title, objects.get(title).with(path, causedBy(unit.declaredAt, type)));
    put(ours, `a ${becomes}`);
    put(theirs, typeName(theirs.get(title)?.at(...path).value));
  }
  const valuesOf = (objects) =>
    Object.fromEntries([...objects].map(([title, object]) => [title, tidied(object.value)]));
  return { ours: valuesOf(ours), theirs: valuesOf(theirs) };
}

/**
 * Empty labels and annotations are the same as none. A kustomization without `resources` gets origin annotations, which
 * synclint does not write.
 */
function tidied({ metadata: { labels, annotations, ...metadata }, ...object }) {
  const { 'config.kubernetes.io/origin': _, ...others } = annotations ?? {};
  return { ...object, metadata: { ...metadata, labels: labels ?? {}, annotations: others } };
}
