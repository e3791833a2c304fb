/** Reads real keys and certificates, and makes and recognises stand-ins for them. No real key is ever generated. */
import { createPrivateKey, type KeyObject, X509Certificate } from 'node:crypto';
import { CallError, Declined } from '../../../errors.ts';
import type { Draw } from '../../../function.ts';
import { randomBytes } from '../chance.ts';

/** The label of each kind of stand-in, and about as many bytes as the real thing has. */
const SHAPES = {
  certificate: ['CERTIFICATE', 798],
  rsa2048: ['RSA PRIVATE KEY', 1191],
  rsa: ['RSA PRIVATE KEY', 2349],
  dsa: ['DSA PRIVATE KEY', 858],
  ecdsa: ['EC PRIVATE KEY', 120],
  ed25519: ['PRIVATE KEY', 48],
} as const;

const ENCODINGS = new Map<string, 'pkcs1' | 'sec1' | 'pkcs8'>([
  ['RSA PRIVATE KEY', 'pkcs1'],
  ['EC PRIVATE KEY', 'sec1'],
  ['PRIVATE KEY', 'pkcs8'],
]);
const CURVES = new Set<string | undefined>(['secp224r1', 'prime256v1', 'secp384r1', 'secp521r1']);

interface Block {
  readonly label: string;
  readonly bytes: Buffer;
}

export interface PrivateKey {
  /** As Sprig writes it out again. */
  readonly text: string;
  /** A stand-in has none. */
  readonly real: KeyObject | undefined;
  /** Go makes no certificate with a DSA key. */
  readonly canSign: boolean;
}

/** Follows `StdEncoding`, which skips line breaks and wants its padding. */
export function decodeBase64(text: string): Buffer | undefined {
  const joined = text.replace(/[\r\n]+/g, '');
  return joined.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(joined) ? Buffer.from(joined, 'base64') : undefined;
}

const encode = ({ label, bytes }: Block): string =>
  `-----BEGIN ${label}-----\n${bytes.toString('base64').replace(/.{1,64}/g, '$&\n')}-----END ${label}-----\n`;

export function standInPem(shape: keyof typeof SHAPES, draw: Draw): string {
  const [label, size] = SHAPES[shape];
  return encode({ label, bytes: randomBytes(size, draw) });
}

/** The base64 of anything real starts with a capital M. */
const isStandIn = ({ label, bytes }: Block): boolean =>
  Object.values(SHAPES).some((shape) => shape[0] === label && shape[1] === bytes.length) &&
  /^[a-z]+$/.test(bytes.toString('base64'));

/** The first block that is well formed. Follows `pem.Decode`. */
function decode(text: string): Block | undefined {
  for (const part of `\n${text}`.split('\n-----BEGIN ').slice(1)) {
    const [first = '', ...lines] = part.split('\n').map((line) => line.trimEnd());
    const end = lines.indexOf(`-----END ${first}`);
    if (end < 0 || !first.endsWith('-----')) continue;
    const afterHeaders = lines.findIndex((line) => !line.includes(':'));
    const bytes = decodeBase64(
      lines
        .slice(afterHeaders, end)
        .join('')
        .replace(/[ \t]+/g, ''),
    );
    if (bytes) return { label: first.slice(0, -5), bytes };
  }
  return undefined;
}

function orFail<T>(what: string, read: () => T): T {
  try {
    return read();
  } catch {
    throw new CallError(`the ${what} is malformed`);
  }
}

/** `undefined` for a stand-in. */
export function readCertificate(text: string): X509Certificate | undefined {
  const block = decode(text);
  if (!block) throw new CallError('the certificate is not in PEM form');
  if (block.label === 'CERTIFICATE' && isStandIn(block)) return undefined;
  return orFail('certificate', () => new X509Certificate(block.bytes));
}

/** Follows Sprig's `parsePrivateKeyPEM`. */
export function readPrivateKey(text: string): PrivateKey {
  const block = decode(text);
  const type = block && ENCODINGS.get(block.label);
  const isDsa = block?.label === SHAPES.dsa[0];
  if (!block || !(type || isDsa)) throw new CallError('the private key is not in PEM form');
  if (isStandIn(block) || isDsa) return { text: encode(block), real: undefined, canSign: !isDsa };
  const real = orFail('private key', () => createPrivateKey({ key: block.bytes, format: 'der', type }));
  return { text: String(real.export({ format: 'pem', type: encodingOf(real) })), real, canSign: true };
}

function encodingOf({ asymmetricKeyType: type, asymmetricKeyDetails: details }: KeyObject) {
  if (type === 'rsa' && (details?.modulusLength ?? 0) >= 1024) return 'pkcs1';
  if (type === 'ec' && CURVES.has(details?.namedCurve)) return 'sec1';
  if (type === 'ed25519') return 'pkcs8';
  throw new Declined('this kind of private key');
}
