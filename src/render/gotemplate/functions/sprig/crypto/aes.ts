/** AES-256 in CBC mode. The text that Sprig gives is the base64 of the initial vector and the blocks. */
import { createCipheriv, createDecipheriv } from 'node:crypto';
import { bytesOf, stringOf } from '../../../bytes.ts';
import { CallError } from '../../../errors.ts';
import { fn } from '../../../function.ts';
import { randomBytes } from '../chance.ts';
import { decodeBase64 } from './pem.ts';

const CIPHER = 'aes-256-cbc';
const BLOCK = 16;
const STEPS_PER_CIPHER = 20;

/** The password, cut or filled up with zeros. */
const keyOf = (password: string): Buffer => Buffer.concat([bytesOf(password)], 32);

export const encryptAES = fn(['string', 'string'], (password, text, call) => {
  if (!text) return '';
  call.spend(STEPS_PER_CIPHER);
  const vector = randomBytes(BLOCK, call.draw());
  const cipher = createCipheriv(CIPHER, keyOf(password), vector);
  return Buffer.concat([vector, cipher.update(bytesOf(text)), cipher.final()]).toString('base64');
});

export const decryptAES = fn(['string', 'string'], (password, text, call) => {
  if (!text) return '';
  call.spend(STEPS_PER_CIPHER);
  const bytes = decodeBase64(text);
  if (!bytes || bytes.length <= BLOCK || bytes.length % BLOCK) throw new CallError('the text is not from encryptAES');
  const decipher = createDecipheriv(CIPHER, keyOf(password), bytes.subarray(0, BLOCK)).setAutoPadding(false);
  const padded = Buffer.concat([decipher.update(bytes.subarray(BLOCK)), decipher.final()]);
  // Sprig believes the last byte, and checks no other of the padding.
  const length = padded.length - padded.readUInt8(padded.length - 1);
  if (length < 0) throw new CallError('the password does not fit the text');
  return stringOf(padded.subarray(0, length));
});
