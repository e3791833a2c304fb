/** `.argocd-source.yaml`, as Argo CD's `mergeSourceParameters` reads it. */

import { type Field, isMapping } from '../../model/field.ts';
import { startOf } from '../../model/origin.ts';
import { buildFailure } from '../../model/rendered.ts';
import { listOf, mergePatch, removeIn, withEntries } from '../../model/write.ts';
import type { Repository } from '../../snapshot/repository.ts';

const FIXED = ['repoURL', 'path', 'chart', 'targetRevision'];

/** Throws a `Failure` if the file is no merge patch. */
export function overridden(repository: Repository, source: Field, file: string): Field {
  const [patch] = repository.documents(file, 'kubectl');
  if (!patch || !isMapping(patch.value))
    throw buildFailure('Argo CD merges this file into the source, so it must hold a mapping', patch ?? startOf(file));
  const changes = FIXED.reduce((rest, key) => removeIn(rest, [key]), patch);
  return decodedOver(source, mergePatch(source, changes));
}

/**
 * The patched source is decoded into the struct that still holds the old one. So a null removes nothing, and an entry of
 * a list keeps the fields of the entry that was in its place. Only `valuesObject` is replaced whole.
 */
function decodedOver(old: Field, patched: Field): Field {
  if (!old.present) return patched;
  if (Array.isArray(patched.value))
    return listOf(
      patched.items().map((item, index) => decodedOver(old.at(index), item)),
      patched,
    );
  if (!isMapping(patched.value) || !isMapping(old.value)) return patched;
  const entries = patched.entries().map(([key, field]) => {
    return [key, key === 'valuesObject' ? field : decodedOver(old.at(key), field)] as const;
  });
  return withEntries(old, entries);
}
