/** What Flux's lenient reading of a kustomization does not keep. It follows `Unmarshal` of sigs.k8s.io/yaml. */
import { nearest } from '../../base/spelling.ts';
import type { Field } from '../../model/field.ts';
import type { Loss } from '../../model/rendered.ts';
import { showFloat } from '../gotemplate/show.ts';
import { type GoType, isList, usualName } from './go-types.ts';

/** What a lenient `conform` drops or converts. `textOf` gives a scalar as it is written. */
export function lossesIn(field: Field, goType: GoType, textOf: (scalar: Field) => string, key = ''): Loss[] {
  if (goType === 'string') {
    const { value } = field;
    if (typeof value !== 'number' && typeof value !== 'boolean') return [];
    const written = textOf(field);
    const read = typeof value === 'number' ? respelt(value, written) : String(value);
    return read === written ? [] : [{ is: 'respelt', at: field, key, written, read }];
  }
  if (goType === 'strings') return field.entries().flatMap(([name, child]) => lossesIn(child, 'string', textOf, name));
  if (isList(goType)) return field.items().flatMap((item) => lossesIn(item, goType[0], textOf, key));
  if (typeof goType !== 'object') return [];
  return field.entries().flatMap(([name, child]) => {
    const usual = usualName(name, goType);
    if (usual) return lossesIn(child, goType[usual] ?? 'any', textOf, usual);
    return [{ is: 'dropped', at: child, key: name, meant: nearest(name, Object.keys(goType)) }];
  });
}

/** The string that a number becomes. */
export function respelt(value: number, written: string): string {
  // Go keeps all 64 bits of an integer, and JavaScript does not.
  if (/^-?[1-9]\d*$/.test(written) && value >= -(2 ** 63) && value < 2 ** 64) return written;
  const isInteger = /^[-+]?(?:0x.*|0[bo]?[0-7_]*|[1-9][\d_]*)$/i.test(written) && Number.isSafeInteger(value);
  return isInteger ? String(value) : float32Text(value);
}

/** Go's `strconv.FormatFloat(value, 'g', -1, 32)`. */
function float32Text(value: number): string {
  const single = Math.fround(value);
  if (!Number.isFinite(single)) return Number.isNaN(single) ? 'NaN' : single > 0 ? '+Inf' : '-Inf';
  let digits = 0;
  while (Math.fround(Number(single.toExponential(digits))) !== single) digits++;
  return showFloat(Number(single.toExponential(digits)));
}
