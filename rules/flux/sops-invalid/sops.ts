/** What stops SOPS before it has used any key, after `ToInternal` in its stores and `Tree.Decrypt`. */

import type { Field } from '../../../src/analysis/index.ts';

export interface SopsFault {
  readonly is: 'missing' | 'date' | 'noKeys' | 'twoRules' | 'plain';
  readonly key: string;
  /** The field at fault, or the mapping that lacks `key`. */
  readonly at: Field;
}

const KEY_TYPES = ['age', 'azure_kv', 'gcp_kms', 'hc_vault', 'hckms', 'kms', 'pgp'];
const SELECTION = /^(?:un)?encrypted_(?:suffix|regex|comment_regex)$/;
/** With the 32-byte IV that SOPS writes. A sample's made-up ciphertext has a shorter one, and is not meant to be read. */
const CIPHERTEXT = /^ENC\[AES256_GCM,data:[^,]*,iv:[\w+/]{43}=,/;
const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:\d\d)$/;

function inDate(holder: Field, key: string): SopsFault[] {
  const date = holder.at(key);
  if (!date.present) return [{ is: 'missing', key, at: holder }];
  return RFC_3339.test(date.text() ?? '') ? [] : [{ is: 'date', key, at: date }];
}

function inKeys(sops: Field): SopsFault[] {
  const keysIn = (group: Field) =>
    KEY_TYPES.flatMap((type) =>
      group
        .at(type)
        .items()
        .map((key) => ({ type, key })),
    );
  const own = keysIn(sops);
  const keys = own.length ? own : sops.at('key_groups').items().flatMap(keysIn);
  const [first] = keys;
  if (!first) {
    // A later release of SOPS may have another type of key.
    const hasOthers = [...sops.leaves()].some(
      ([path]) => path.at(-1) === 'enc' && !KEY_TYPES.includes(String(path[0])),
    );
    return hasOthers ? [] : [{ is: 'noKeys', key: 'sops', at: sops }];
  }
  if (keys.every(({ key }) => !key.at('enc').value)) return [{ is: 'missing', key: 'enc', at: first.key }];
  return keys.flatMap(({ type, key }) => (type === 'age' ? [] : inDate(key, 'created_at')));
}

/** Values that were typed in after encryption, under a top-level key that `encrypted_regex` lists by name. */
function inValues(document: Field): SopsFault[] {
  const listed = /^\^\(?([\w|]+)\)?\$$/.exec(document.at('sops', 'encrypted_regex').string() ?? '')?.[1];
  return (listed?.split('|') ?? [])
    .flatMap((key) => [...document.at(key).leaves([key])])
    .filter(([, leaf]) => leaf.text() && !leaf.string()?.startsWith('ENC['))
    .map(([path, at]) => ({ is: 'plain', key: path.join('.'), at }));
}

export function sopsFaultsIn(document: Field): SopsFault[] {
  const sops = document.at('sops');
  const isEncrypted = () => [...document.leaves()].some(([, leaf]) => CIPHERTEXT.test(leaf.string() ?? ''));
  if (!sops.entries().length || !isEncrypted()) return [];
  const [, second] = sops.entries().filter(([key, { value }]) => value && SELECTION.test(key));
  return [
    ...(sops.at('mac').present ? [] : [{ is: 'missing', key: 'mac', at: sops } as const]),
    ...inDate(sops, 'lastmodified'),
    ...inKeys(sops),
    ...(second ? [{ is: 'twoRules', key: second[0], at: second[1] } as const] : inValues(document)),
  ];
}
