import { createHash } from 'node:crypto';
import { compareText } from '../../base/collections.ts';
import { unicodeEscape } from '../../base/text.ts';
import { type Field, isMapping } from '../../model/field.ts';
import { causedBy } from '../../model/write.ts';
import { Declined } from './declined.ts';
import { renamed } from './metadata.ts';
import type { Resource } from './resource.ts';

/** These digits and vowels are swapped for consonants, so that a hash spells no word. */
const SWAPS: Readonly<Record<string, string>> = { 0: 'g', 1: 'h', 3: 'k', a: 'm', e: 't' };

/** `resource` with the hash of its content after its name, if a generator asked for that. */
export function withHashedName(resource: Resource): Resource {
  const { object, history } = resource;
  if (!history.hashedBy) return resource;
  if (!object.is('', 'ConfigMap', 'Secret')) throw new Declined(`the hash of a ${object.kind}`, history.hashedBy);
  const name = causedBy(object.at('metadata', 'name'), `${object.name}-${hashOf(object, object.kind)}`);
  return renamed(resource, name, { by: 'hash', at: history.hashedBy });
}

/** Follows kustomize's `Hasher.Hash`, with its `encodeConfigMap` and `encodeSecret`. */
function hashOf(object: Field, kind: string): string {
  const extra = kind === 'Secret' ? 'stringData' : 'binaryData';
  const content = {
    kind,
    name: '',
    data: object.at('data').value ?? '',
    ...(kind === 'Secret' && { type: object.at('type').value ?? '' }),
    ...(isMapping(object.at(extra).value) && { [extra]: object.at(extra).value }),
  };
  const hex = createHash('sha256').update(goJson(content)).digest('hex');
  return [...hex.slice(0, 10)].map((digit) => SWAPS[digit] ?? digit).join('');
}

/** JSON as Go writes it: with sorted keys, and safe to put in HTML. */
function goJson(value: unknown): string {
  if (!isMapping(value)) return JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, unicodeEscape);
  const keys = Object.keys(value).sort(compareText);
  return `{${keys.map((key) => `${goJson(key)}:${goJson(value[key])}`).join(',')}}`;
}
