/** Sprig's `derivePassword`, which is version 3 of the Master Password algorithm. */
import { createHmac, scryptSync } from 'node:crypto';
import { bytesOf } from '../../../bytes.ts';
import { fn } from '../../../function.ts';

const SCOPE = Buffer.from('com.lyndir.masterpassword');
const SCRYPT = { N: 32_768, r: 8, p: 2, maxmem: 64 << 20 };
const STEPS_PER_KEY = 200_000;

const SYLLABLES = [
  'CvcvCvcvCvcv',
  'CvccCvcvCvcv',
  'CvcvCvccCvcv',
  'CvcvCvcvCvcc',
  'CvccCvccCvcv',
  'CvcvCvccCvcc',
  'CvccCvcvCvcc',
];

/** Each letter stands for one of the `CLASSES`. A long password has a digit and a sign after one of its syllables. */
const PATTERNS = new Map(
  Object.entries({
    maximum: [`ano${'x'.repeat(17)}`, `a${'x'.repeat(17)}no`],
    long: SYLLABLES.flatMap((word) => [4, 8, 12].map((at) => `${word.slice(0, at)}no${word.slice(at)}`)),
    medium: ['CvcnoCvc', 'CvcCvcno'],
    short: ['Cvcn'],
    basic: ['aaanaaan', 'aannaaan', 'aaannaaa'],
    pin: ['nnnn'],
  }),
);

const CONSONANTS = 'bcdfghjklmnpqrstvwxyz';
const LETTERS = `AEIOUaeiou${CONSONANTS.toUpperCase()}${CONSONANTS}`;
const CLASSES: Readonly<Record<string, string>> = {
  C: CONSONANTS.toUpperCase(),
  c: CONSONANTS,
  v: 'aeiou',
  a: LETTERS,
  n: '0123456789',
  o: "@&%?,=[]_:-+*$#!'^~;()/.",
  x: `${LETTERS}0123456789!@#$%^&*()`,
};

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value >>> 0);
  return bytes;
}

const scoped = (name: Buffer): Buffer => Buffer.concat([SCOPE, uint32(name.length), name]);

export const derivePassword = fn(
  ['uint32', 'string', 'string', 'string', 'string'],
  (counter, kind, password, user, site, call) => {
    const patterns = PATTERNS.get(kind);
    if (!patterns) return `cannot find password template ${kind}`;
    call.spend(STEPS_PER_KEY);
    const key = scryptSync(bytesOf(password), scoped(bytesOf(user)), 64, SCRYPT);
    const seed = createHmac('sha256', key)
      .update(scoped(bytesOf(site)))
      .update(uint32(counter))
      .digest();
    const pick = (choices: ArrayLike<string> = [], at = 0) => choices[seed.readUInt8(at) % choices.length] ?? '';
    return pick(patterns).replace(/./g, (letter, at: number) => pick(CLASSES[letter], at + 1));
  },
);
