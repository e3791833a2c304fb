import { getOrMake } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import type { Reading } from './syntax.ts';

/** `undefined` for a field that is absent or empty, or whose final text is not known. */
export type CelReader = (field: Field) => Reading | undefined;

/** Loads the parser only if one of these fields holds an expression. */
export async function celReaderFor(fields: readonly Field[]): Promise<CelReader> {
  if (!fields.some(sourceOf)) return () => undefined;
  const { readCel } = await import('./syntax.ts');
  const readings = new Map<string, Reading>();
  return (field) => {
    const source = sourceOf(field);
    return source ? getOrMake(readings, source, () => readCel(source)) : undefined;
  };
}

/** A parent that is not in view may yet substitute a variable. */
const sourceOf = (field: Field): string | undefined =>
  field.unknown || field.text()?.includes('${') ? undefined : field.text();
