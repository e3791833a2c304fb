/** Compares an Application with the shape that Argo CD knows, key by key. */
import { APPLICATION_SPEC, isEmptyBlock, isEmptyValue, type Shape } from '../../kube/argo-application.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Path } from '../../model/origin.ts';

/** A mapping whose keys Argo CD defines. */
export interface Struct {
  readonly field: Field;
  readonly path: Path;
  readonly shape: Shape;
  /** The struct that holds it, or holds its list. */
  readonly parent?: Struct | undefined;
}

/** A value that Argo CD leaves out when it writes the Application back. */
export interface EmptyField {
  readonly field: Field;
  readonly path: Path;
  readonly holder: Struct;
  /** It is a whole tool block or `syncPolicy`, which every refresh removes. */
  readonly isBlock: boolean;
}

const ANY: Shape = { type: 'any', kept: true };
const APPLICATION: Shape = {
  type: 'struct',
  fields: new Map(
    Object.entries({ apiVersion: ANY, kind: ANY, metadata: ANY, operation: ANY, status: ANY, spec: APPLICATION_SPEC }),
  ),
};
const BLOCKS = new Set(['helm', 'kustomize', 'directory', 'syncPolicy']);

/** Every struct of an Application, outermost first, without the inside of what `skips` picks. */
export function* structsOf(
  application: KubeObject,
  skips?: (key: string, field: Field, shape: Shape) => boolean,
): Generator<Struct> {
  function* visit(struct: Struct): Generator<Struct> {
    yield struct;
    for (const [key, field] of struct.field.entries()) {
      const shape = struct.shape.fields?.get(key);
      if (!shape || skips?.(key, field, shape)) continue;
      const path = [...struct.path, key];
      if (shape.fields) yield* visit({ field, path, shape, parent: struct });
      for (const [index, item] of field.items().entries()) {
        if (shape.item?.fields)
          yield* visit({ field: item, path: [...path, index], shape: shape.item, parent: struct });
      }
    }
  }
  yield* visit({ field: application, path: [], shape: APPLICATION });
}

const isRemovedBlock = (key: string, field: Field, shape: Shape): boolean =>
  BLOCKS.has(key) && isEmptyBlock(field, shape);

export function* emptyFieldsOf(application: KubeObject): Generator<EmptyField> {
  for (const holder of structsOf(application, isRemovedBlock)) {
    for (const [key, field] of holder.field.entries()) {
      const shape = holder.shape.fields?.get(key);
      if (!shape || shape.kept) continue;
      const isBlock = isRemovedBlock(key, field, shape);
      if (isBlock ? !isOnlyNull(field) : isEmptyValue(field))
        yield { field, path: [...holder.path, key], holder, isBlock };
    }
  }
}

/** Null is how a template says nothing. */
function isOnlyNull(field: Field): boolean {
  const entries = field.entries();
  return !field.present || (entries.length > 0 && entries.every(([, child]) => isOnlyNull(child)));
}
