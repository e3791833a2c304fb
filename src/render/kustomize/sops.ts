/** Flux decrypts patches and the inputs of generators before it builds. Their keys are known, and their values are not. */
import type { Field } from '../../model/field.ts';
import { unknownValue } from '../../model/unknown.ts';
import { causedBy, mapStrings, removeIn } from '../../model/write.ts';

export const DECRYPTED = unknownValue('(encrypted)');

export const isCiphertext = (value: string): boolean => value.startsWith('ENC[AES256_GCM,');

/** Every format of SOPS has an encrypted `mac`. */
export const isEncryptedFile = (text: string): boolean => /mac"?[ \t]{0,40}[:=] ?["']?ENC\[AES256_GCM,/.test(text);

export function decrypted(document: Field): Field {
  if (!document.at('sops', 'mac').present) return document;
  const content = removeIn(document, ['sops']);
  return mapStrings(content, (text, field) => (isCiphertext(text) ? causedBy(field, DECRYPTED) : undefined));
}
