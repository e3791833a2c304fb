/** Finds what Argo CD leaves out when it writes an Application back. */
import {
  APPLICATION,
  type ArgoUnit,
  atLeast,
  CLEANS_SOURCES,
  type Field,
  isEmptyBlock,
  isEmptyValue,
  isKept,
  type KubeObject,
  type Path,
  type Schema,
} from '../../../src/analysis/index.ts';

/** A mapping whose keys Argo CD defines. */
interface Struct {
  readonly field: Field;
  readonly path: Path;
  readonly schema: Schema | undefined;
  /** Argo CD keeps the mapping even when it is empty. */
  readonly kept: boolean;
}

export interface EmptyField {
  readonly field: Field;
  readonly path: Path;
  readonly holder: Struct;
  /** It is a whole tool block or `syncPolicy`, which every refresh removes. */
  readonly isBlock: boolean;
}

const BLOCKS = new Set(['helm', 'kustomize', 'directory', 'syncPolicy']);

export function emptyFieldsOf(application: KubeObject, { version }: ArgoUnit): EmptyField[] {
  const spec = { field: application.at('spec'), path: ['spec'], schema: APPLICATION.property('spec'), kept: true };
  return emptyFieldsIn(spec, !version.assumed && atLeast(version, CLEANS_SOURCES));
}

/** The mapping's own empty fields come before those of its children. */
function emptyFieldsIn(holder: Struct, cleansSources: boolean): EmptyField[] {
  const own: EmptyField[] = [];
  const inner: Struct[] = [];
  for (const [key, field] of holder.field.entries()) {
    const schema = holder.schema?.property(key);
    if (!holder.schema || !schema) continue;
    const path = [...holder.path, key];
    const isSpared = BLOCKS.has(key) && path[1] === 'sources' && path.length === 4 && !cleansSources;
    const kept = isSpared || isKept(holder.schema, key);
    const isBlock = BLOCKS.has(key) && !isSpared && isEmptyBlock(field, key, holder.schema);
    if (!kept && (isBlock ? !isOnlyNull(field) : isEmptyValue(field))) own.push({ field, path, holder, isBlock });
    // A plugin's parameters and a hydrator have encoders of their own.
    if (isBlock || key === 'sourceHydrator' || (kept && schema.items)) continue;
    inner.push({ field, path, schema, kept });
    for (const [index, item] of field.items().entries())
      inner.push({ field: item, path: [...path, index], schema: schema.items, kept: true });
  }
  return [...own, ...inner.flatMap((each) => emptyFieldsIn(each, cleansSources))];
}

/** A block that holds only nulls is what a template leaves when it has nothing to print. */
function isOnlyNull(field: Field): boolean {
  const entries = field.entries();
  return !field.present || (entries.length > 0 && entries.every(([, child]) => isOnlyNull(child)));
}
