/** Hands what the in-process build declined to a real `kustomize` or `kubectl`. */

import { childPath, resolvePath } from '../../base/path.ts';
import { AFTER_MISHAP, findProgram, isMishap, type Outcome, runProgram } from '../../host/programs.ts';
import type { Field } from '../../model/field.ts';
import { type KubeObject, objectsIn } from '../../model/object.ts';
import { type Origin, startOf } from '../../model/origin.ts';
import { anything, attempt, buildFailure, Failure, type Rendered, rendered } from '../../model/rendered.ts';
import { causedBy, removeIn, setIn } from '../../model/write.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { parseEmbedded, parseFile } from '../../yaml/parse.ts';
import type { RenderContext } from '../context.ts';
import { type CheckedCopy, checkedCopy } from './checked-copy.ts';
import type { Declined } from './declined.ts';
import { kustomizationFileIn } from './kustomization.ts';

const ORIGIN_ANNOTATION = 'config.kubernetes.io/origin';

/** The real `kustomize build` or `kubectl kustomize`. With no `PATH`, it can start neither Git nor a plugin. */
export function findKustomize(): ((directory: string, signal?: AbortSignal) => Promise<Outcome>) | undefined {
  const kustomize = findProgram('kustomize');
  const program = kustomize ?? findProgram('kubectl');
  if (program === undefined) return undefined;
  const args = [kustomize ? 'build' : 'kustomize', '--load-restrictor=LoadRestrictionsNone', '.'];
  return (cwd, signal) => runProgram(program, args, { cwd, env: { HOME: cwd }, signal });
}

export function unbuilt({ message, at }: Declined, remedy = 'write it another way'): Rendered {
  return rendered({ gaps: [{ reason: `synclint does not implement ${message}`, remedy, at, hides: anything }] });
}

export async function buildWithRealKustomize(
  { repository, scratch, run }: RenderContext,
  directory: string,
  edited: Field | undefined,
  declined: Declined,
): Promise<Rendered> {
  const copy = checkedCopy(repository, directory, edited);
  if (!copy) return unbuilt(declined, 'write it another way, or do without remote files, charts and plugins');
  const own = [...copy.kustomizations.keys()].flatMap((inner) => kustomizationFileIn(repository, inner) ?? []);
  const inputs = [...own, ...copy.files.keys()];
  const kustomize = findKustomize();
  if (!kustomize) return { ...unbuilt(declined, 'install kustomize or kubectl'), inputs };
  const mishap = (cause: string) => {
    repository.doNotReuse();
    return rendered({ inputs, gaps: [{ reason: cause, remedy: AFTER_MISHAP, at: declined.at, hides: anything }] });
  };
  const root = scratch.tryWrite(filesOf(copy, directory));
  if (!root) return mishap('the build could not be copied to a temporary directory for kustomize');
  const { ok, stdout, stderr, exceeded } = await run((signal) => kustomize(`${root}/${directory}`, signal)).finally(
    () => scratch.discard(root),
  );
  const complaint = complaintIn(stderr, root);
  if (exceeded) repository.doNotReuse();
  else if (!ok && isMishap(complaint)) return mishap(`kustomize ended early: ${complaint ?? 'it gave no reason'}`);
  const documents = ok ? attempt(() => parseFile(stdout, directory, 'plain')) : undefined;
  if (documents && !(documents instanceof Failure)) {
    const objects = objectsIn(documents).map((object) => traced(object, repository, directory, declined.at));
    return rendered({ objects, inputs });
  }
  const cause = exceeded ? `it passed the limit of ${exceeded === 'time' ? '60 s' : '64 MiB'}` : complaint;
  return rendered({ inputs, failures: [buildFailure(`kustomize fails: ${documents?.message ?? cause}`, declined.at)] });
}

/**
 * Each kustomization is written out as it was parsed and checked, so that kustomize cannot find anything in it that the
 * check missed.
 */
function* filesOf({ files, kustomizations }: CheckedCopy, top: string): Generator<[string, string | Buffer]> {
  yield* files;
  for (const [directory, kustomization] of kustomizations) {
    const tracking = causedBy(kustomization, directory === top ? ['originAnnotations'] : []);
    const { value } = setIn(kustomization, ['buildMetadata'], tracking);
    yield [childPath(directory, 'kustomization.yaml'), JSON.stringify(value)];
  }
}

/** Only the first line, and no quoted patch or object: they may hold the values of a Secret. */
function complaintIn(stderr: string, root: string): string | undefined {
  const line = /^error: (.*)/im.exec(stderr)?.[1];
  return line?.replaceAll(`${root}/`, '').replace(/\[patch: .*|[{[]["\w]+[:=].*|literal sources .*/, '…');
}

/** kustomize tells only the file that an object came from. Its fields are taken to be where they were written. */
function traced(object: KubeObject, repository: Repository, directory: string, fallback: Origin): KubeObject {
  const [note] = parseEmbedded(object.annotation(ORIGIN_ANNOTATION), 'plain');
  const generated = note?.at('configuredIn').present ?? false;
  const path = note?.at(generated ? 'configuredIn' : 'path').text();
  const file = path && resolvePath(directory, path);
  const ofKind = file ? repository.objects(file).filter(({ kind }) => kind === object.kind) : [];
  const written =
    ofKind.find(({ name }) => name === object.name) ?? ofKind.find(({ name }) => object.name.includes(name));
  const alone = object.at('metadata', 'annotations').entries().length === 1;
  const { value } = removeIn(object, ['metadata', 'annotations', ...(alone && note ? [] : [ORIGIN_ANNOTATION])]);
  const origin = written?.origin ?? (file && repository.kind(file) ? startOf(file) : fallback);
  // The value is cloned to drop the origins that earlier edits recorded for its entries.
  return object.replaced(causedBy(origin, structuredClone(value)), { kustomized: true, generated });
}
