/** The keys that kustomize refuses. */

import { groupBy } from '../../base/collections.ts';
import { repeatsInRender } from '../../model/chart.ts';
import { dotted, startsWith } from '../../model/field-path.ts';
import type { KubeObject } from '../../model/object.ts';
import { fileOf, type Path } from '../../model/origin.ts';
import { buildFailure, type Failure } from '../../model/rendered.ts';
import { asWritten } from './build.ts';
import type { Loader } from './loader.ts';
import type { Resource } from './resource.ts';

const NOT_A_STRING = /^(?:\d+|true|false)$/;
/** It starts at the colon, since the spaces before a key are far commoner. */
const SUSPECT = /:(?<=(?: {2}|- |[{,] ?|\n ?)(?:\d+|true|false):)\s/;

/** kustomize prints objects by way of JSON, which has no key that YAML reads as a number or a boolean. */
export function checkKeys(resources: readonly Resource[], loader: Loader): void {
  const { repository, inputs } = loader.view;
  const suspected = [...inputs].filter((file) => repository.mentions(file, SUSPECT));
  if (!suspected.length) return;
  const byFile = groupBy(resources, ({ object }) => fileOf(object.origin));
  // A file that is the origin of no object may be a patch of any.
  const affected = suspected.every((file) => byFile.has(file))
    ? suspected.flatMap((file) => byFile.get(file) ?? [])
    : resources;
  for (const resource of affected) {
    for (const path of numericKeysIn(resource.object.value)) {
      const field = resource.object.at(...path);
      if (!asWritten(loader, resource).hasPlainKey(field)) continue;
      throw buildFailure(`kustomize fails on the key ${path.at(-1)}, which is not a string; quote it`, field.keyOrigin);
    }
  }
}

function numericKeysIn(value: unknown): Path[] {
  if (typeof value !== 'object' || value === null) return [];
  const paths: Path[] = [];
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    if (typeof key === 'string' && NOT_A_STRING.test(key)) paths.push([key]);
    for (const path of numericKeysIn(child)) paths.push([key, ...path]);
  }
  return paths;
}

/** Helm lets a chart write a key twice. kustomize refuses that, except in the annotations, which it rewrites first. */
export function repeatedKeyFailure(objects: readonly KubeObject[]): Failure | undefined {
  const isAnnotation = (path: Path) => path.length <= 3 && startsWith(path, ['metadata', 'annotations']);
  const repeat = objects.flatMap(repeatsInRender).find(({ path }) => !isAnnotation(path));
  return repeat && buildFailure(`the chart writes ${dotted(repeat.path)} twice, which kustomize refuses`, repeat.at);
}
