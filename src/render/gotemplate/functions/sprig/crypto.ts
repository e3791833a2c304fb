import { createHash } from 'node:crypto';
import { bytesOf } from '../../bytes.ts';
import { fn } from '../../function.ts';
import type { GoFunction } from '../../values.ts';
import { decryptAES, encryptAES } from './crypto/aes.ts';
import { CERTIFICATES } from './crypto/certificates.ts';
import { derivePassword } from './crypto/password.ts';

const ADLER_MODULUS = 65_521;

const digest = (algorithm: string) =>
  fn(['string'], (text) => createHash(algorithm).update(bytesOf(text)).digest('hex'));

function adler32(bytes: Buffer): number {
  let [low, high] = [1, 0];
  for (let at = 0; at < bytes.length; at++) {
    low = (low + (bytes[at] ?? 0)) % ADLER_MODULUS;
    high = (high + low) % ADLER_MODULUS;
  }
  return high * 0x10000 + low;
}

export const CRYPTO: Readonly<Record<string, GoFunction>> = {
  sha1sum: digest('sha1'),
  sha256sum: digest('sha256'),
  sha512sum: digest('sha512'),
  adler32sum: fn(['string'], (text) => String(adler32(bytesOf(text)))),
  derivePassword,
  encryptAES,
  decryptAES,
  ...CERTIFICATES,
};
