import { memoize } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Rendered } from '../../model/rendered.ts';
import { helmHookOf } from '../../tools/helm/hooks.ts';
import { strayFailure } from './directory.ts';

/** What Argo CD makes of the output of `helm template`. `block` is the source's `helm`. */
export function asArgoReads(output: Rendered, block: Field, valuesUnseen: boolean): Rendered {
  const objects = block.at('skipTests').value === true ? withoutTests(output.objects) : output.objects;
  // A helper or a value that is out of view may write what the document lacks.
  const stray = output.gaps.length || valuesUnseen ? undefined : output.charts[0]?.stray;
  return { ...output, objects, failures: stray ? [...output.failures, strayFailure(stray)] : output.failures };
}

/** `--skip-tests` also drops a hook that has other events too. */
const withoutTests = memoize((objects: readonly KubeObject[]) =>
  objects.filter((object) => !helmHookOf(object)?.events.some((event) => event.startsWith('test'))),
);
