import type { ConfigMap, Secret } from 'kubernetes-types/core/v1.js';
import { fromBase64 } from '../../base/text.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { Faults } from './faults.ts';
import { DATA_KEY } from './formats.ts';
import type { TypedField } from './typed-field.ts';

type Data = TypedField<Record<string, string>>;

const MAX_BYTES = 1024 * 1024;

/** For each type of Secret, sets of keys. It needs one key of each set. */
const KEYS_BY_TYPE = new Map([
  ['kubernetes.io/tls', [['tls.crt'], ['tls.key']]],
  ['kubernetes.io/dockerconfigjson', [['.dockerconfigjson']]],
  ['kubernetes.io/dockercfg', [['.dockercfg']]],
  ['kubernetes.io/ssh-auth', [['ssh-privatekey']]],
  ['kubernetes.io/basic-auth', [['username', 'password']]],
]);

/** After `ValidateConfigMap`. */
export function validateConfigMap(faults: Faults, configMap: TypedField<ConfigMap>): void {
  const [plain, encoded] = [configMap.at('data'), configMap.at('binaryData')];
  validateData(faults, plain, encoded);
  for (const [key, field] of encoded.entries())
    if (plain.at(key).present) faults.forbid(field, 'as well as data with that key', plain.at(key));
}

/** After `ValidateSecret`. */
export function validateSecret(faults: Faults, secret: TypedField<Secret>): void {
  const [type, plain, encoded] = [secret.at('type'), secret.at('stringData'), secret.at('data')];
  const needer = `type ${type.text()}`;
  validateData(faults, plain, encoded);
  if (type.value === 'kubernetes.io/service-account-token')
    faults.require(secret.at('metadata', 'annotations').at('kubernetes.io/service-account.name'), needer, type);
  const entries = new Map([...encoded.entries(), ...plain.entries()]);
  if ([...entries.keys()].some(isUnknown) || !plain.at('').isLegible || !encoded.at('').isLegible) return;
  for (const keys of KEYS_BY_TYPE.get(type.string() ?? '') ?? []) {
    const [key = ''] = keys;
    const entry = entries.get(key);
    if (!keys.some((each) => entries.has(each)))
      faults.require((plain.present ? plain : encoded).at(key), needer, type);
    else if (entry && key === 'ssh-privatekey') faults.filled(entry);
    else if (entry && key.startsWith('.docker') && !mayBeJson(entry, entry.parent === encoded))
      faults.add('notJson', entry, { detail: needer, other: type });
  }
}

function mayBeJson(entry: TypedField, isEncoded: boolean): boolean {
  const written = entry.string();
  if (written === undefined || (isEncoded && /[^\w+/=\s]/.test(written))) return true;
  const text = isEncoded ? fromBase64(written) : written;
  // A generator may have encoded an unknown value, or a file that SOPS has yet to decrypt.
  if (isUnknown(text) || /ENC\[|\$\{/.test(text)) return true;
  try {
    const parsed: unknown = JSON.parse(text);
    return typeof parsed === 'object' && !Array.isArray(parsed);
  } catch {
    return false;
  }
}

function validateData(faults: Faults, plain: Data, encoded: Data): void {
  let bytes = 0;
  // If a key is in both `data` and `stringData`, the server keeps the value of `stringData`.
  for (const field of new Map([...encoded.entries(), ...plain.entries()]).values()) {
    const text = field.string() ?? '';
    faults.key(field, DATA_KEY);
    if (!text.startsWith('ENC[')) bytes += Buffer.byteLength(text, field.parent === plain ? 'utf8' : 'base64');
  }
  if (bytes > MAX_BYTES) faults.add('tooLarge', plain.present ? plain : encoded, { detail: String(bytes) });
}
