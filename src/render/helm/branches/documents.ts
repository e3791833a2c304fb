/** Judges the text that a template wrote. */
import { bundledKindOf, OBJECT_META } from '../../../kube/schema/bundled.ts';
import { checkObject, checkValue } from '../../../kube/schema/check.ts';
import { demandOf, type SchemaFault } from '../../../kube/schema/faults.ts';
import type { Schema } from '../../../kube/schema/schema.ts';
import { isMapping, type Mapping, typeName } from '../../../model/field.ts';
import { dotted } from '../../../model/field-path.ts';
import { splitApiVersion } from '../../../model/object.ts';
import type { Path } from '../../../model/origin.ts';
import { repeatsIn } from '../../../yaml/repeats.ts';
import { type ManifestFault, manifestsIn } from '../engine/manifests.ts';
import { valueAt } from '../release/documents.ts';
import type { HelmMajor } from '../request.ts';
import { isMadeUp, wordsIn } from './words.ts';

/** A field that is wrong, in a document that Helm can read. */
export interface Flaw {
  readonly is: 'repeated' | 'misplaced' | 'type';
  /** A made-up value does not fit where it lands, which is no fault of the chart. */
  readonly isOurs: boolean;
  readonly object: Mapping;
  readonly kind: string;
  readonly path: Path;
  readonly cause: string;
  /** Where its document is in the text. */
  readonly start: number;
  readonly end: number;
  /** Where a repeated key is first and last, in the text. */
  readonly earlier?: number;
  readonly later?: number;
}

export function flawsIn(text: string, helm: HelmMajor): Flaw[] | ManifestFault {
  const manifests = manifestsIn(text, helm);
  if (!Array.isArray(manifests)) return manifests;
  return manifests.flatMap(({ start, end, value }): Flaw[] => {
    if (!isMapping(value)) return [];
    const where = { object: value, kind: String(value.kind), start, end };
    const repeats = repeatsIn(text.slice(start, end), [value]).map(({ path, earlier, later }): Flaw => {
      const key = isMadeUp(path.at(-1)) ? 'each key of the value' : `the key ${path.at(-1)}`;
      const cause = `${key} is written twice${path.length > 1 ? ` in ${dotted(path.slice(0, -1))}` : ''}`;
      return {
        ...where,
        is: 'repeated',
        isOurs: false,
        path,
        cause,
        earlier: start + earlier.start,
        later: start + (later ?? earlier).start,
      };
    });
    const second = repeats.find(({ path }) => path.join() === 'kind');
    if (second && repeats.some(({ path }) => path.join() === 'metadata'))
      return [{ ...second, cause: 'the key kind is written twice, as no --- parts it from the next object' }];
    return [...repeats, ...misfitsIn(value).map((misfit) => ({ ...where, ...misfit }))];
  });
}

type Misfit = Pick<Flaw, 'is' | 'isOurs' | 'path' | 'cause'>;

function misfitsIn(object: Mapping): Misfit[] {
  const bundled = bundledKindOf({ ...splitApiVersion(String(object.apiVersion)), kind: String(object.kind) });
  const schema = bundled?.product === 'kube' ? bundled.schema : undefined;
  const faults = schema
    ? checkObject(object, schema, { isBuiltIn: true }).faults
    : checkValue(object.metadata, OBJECT_META).faults.map((fault) => ({ ...fault, path: ['metadata', ...fault.path] }));
  return faults.flatMap((fault) => misfitOf(fault, object, schema) ?? []);
}

function misfitOf(fault: SchemaFault, object: Mapping, root: Schema | undefined): Misfit | undefined {
  const { is, path, value } = fault;
  if (is === 'type') {
    const cause = `${dotted(path)} is ${typeName(value)}, but must ${demandOf(fault)}`;
    return { is, isOurs: wordsIn(value).length > 0 && !wrapsField(fault), path, cause };
  }
  if (is !== 'unknown') return undefined;
  const [holder, key] = [path.slice(0, -1), String(path.at(-1))];
  const siblings = valueAt(object, holder) as Mapping;
  const home = homeOf(key, siblings, fault.schema, holder, root);
  const isAmongOthers = isMadeUp(key) && !Object.keys(siblings).every(isMadeUp);
  if (!home) return isAmongOthers ? { is: 'misplaced', isOurs: true, path, cause: '' } : undefined;
  const place = (keys: Path) => dotted(keys) || 'the top of the object';
  const isTaken = valueAt(object, [...home, key]) !== undefined;
  const cause = `${isMadeUp(key) ? 'what it prints' : key} lands in ${place(holder)}, ${isTaken ? 'which has no such field' : `and belongs in ${place(home)}`}`;
  return { is: 'misplaced', isOurs: false, path, cause };
}

/** A map where a string belongs, whose key the template itself wrote, as when a field is indented into the labels. */
const wrapsField = ({ value, path }: SchemaFault): boolean =>
  typeof value === 'object' &&
  /^(?:labels|annotations|matchLabels)$/.test(String(path.at(-2))) &&
  /^(?:labels|annotations|spec)$/.test(String(path.at(-1)));

/** Where a field that its holder does not have would be with another indent: under the key before it, or further out. */
function homeOf(
  key: string,
  siblings: Mapping,
  schema: Schema,
  holder: Path,
  root: Schema | undefined,
): Path | undefined {
  const keys = Object.keys(siblings);
  const before = keys.slice(0, keys.indexOf(key)).findLast((each) => schema.property(each));
  const above = before === undefined ? undefined : schema.property(before);
  const isOpened =
    before !== undefined && (siblings[before] === null || (isMadeUp(key) && isMapping(siblings[before])));
  if (before && (above?.property(key) || (above?.values && isOpened))) return [...holder, before];
  if (before && isMadeUp(key))
    return siblings[before] === null && above?.types[0] === 'object' ? [...holder, before] : undefined;
  const outer = holder.slice(
    0,
    holder.findLastIndex((each) => typeof each === 'string'),
  );
  return holder.length && root?.at(...outer)?.property(key) ? outer : undefined;
}
