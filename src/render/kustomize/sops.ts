/** Flux decrypts patches and the inputs of generators before it builds. Their keys are known, and their values are not. */
import { hash } from 'node:crypto';
import type { Field } from '../../model/field.ts';
import { unknownValue } from '../../model/unknown.ts';
import { causedBy, mapStrings, removeIn } from '../../model/write.ts';

/** SOPS keeps the ciphertext of a value that is not edited, so a digest of it shows whether the value may have changed. */
export const plaintextOf = (ciphertext: string): string =>
  unknownValue('(encrypted)', hash('sha256', ciphertext).slice(0, 8));

export const isCiphertext = (value: string): boolean => value.startsWith('ENC[AES256_GCM,');

/** Every format of SOPS has an encrypted `mac`. */
export const isEncryptedFile = (text: string): boolean => /mac"?[ \t]{0,40}[:=] ?["']?ENC\[AES256_GCM,/.test(text);

export function decrypted(document: Field): Field {
  if (!document.at('sops', 'mac').present) return document;
  const content = removeIn(document, ['sops']);
  return mapStrings(content, (text, field) => (isCiphertext(text) ? causedBy(field, plaintextOf(text)) : undefined));
}
