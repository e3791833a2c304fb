/** Sprig's keys and certificates. They check their arguments as Go does, and give stand-ins. */
import { isUnknown } from '../../../../../model/unknown.ts';
import { isValidUtf8, stringOf } from '../../../bytes.ts';
import { CallError } from '../../../errors.ts';
import { type Call, fn } from '../../../function.ts';
import { type GoFunction, Struct, type StructType, type Value } from '../../../values.ts';
import { decodeBase64, readCertificate, readPrivateKey, standInPem } from './pem.ts';

const CERTIFICATE: StructType = { name: 'sprig.certificate' };
const KEY_TYPES = ['rsa', 'dsa', 'ecdsa', 'ed25519'] as const;
const STEPS_PER_PEM = 2000;

const OCTET = '(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)';
const IPV4 = new RegExp(`^${OCTET}(?:\\.${OCTET}){3}$`);

/** Follows `net.ParseIP`. A URL spells an IPv6 address by the same rules. */
const isAddress = (text: string): boolean =>
  IPV4.test(text) || (/^[\da-f:.]+$/i.test(text) && URL.canParse(`http://[${text}]`));

interface Request {
  readonly name: string;
  readonly addresses?: readonly Value[];
  readonly hosts?: readonly Value[];
  readonly authority?: Struct;
  readonly key?: string;
}

const areAll = (values: readonly Value[], isValid: (text: string) => boolean): boolean =>
  values.every((value) => typeof value === 'string' && (isValid(value) || isUnknown(value)));

function charged(text: string, call: Call): string {
  call.spend(STEPS_PER_PEM + text.length / 4);
  return text;
}

function signingKey(text: string, call: Call) {
  if (isUnknown(text)) return { text, real: undefined };
  const key = readPrivateKey(charged(text, call));
  if (!key.canSign) throw new CallError('a certificate cannot be made with a DSA key');
  return key;
}

function checkAuthority({ fields }: Struct, call: Call): void {
  const text = String(fields.get('Cert'));
  const certificate = isUnknown(text) ? undefined : readCertificate(charged(text, call));
  const { real } = signingKey(String(fields.get('Key')), call);
  if (real && certificate?.checkPrivateKey(real) === false)
    throw new CallError('the key of the authority does not belong to its certificate');
}

function issue({ name, addresses = [], hosts = [], authority, key }: Request, call: Call): Struct {
  call.spend(100 + addresses.length);
  if (!isValidUtf8(name)) throw new CallError('the common name is not UTF-8');
  if (!areAll(addresses, isAddress)) throw new CallError('each IP address must be a string that spells one');
  if (!areAll(hosts, (host) => !/\P{ASCII}/u.test(host))) throw new CallError('each DNS name must be an ASCII string');
  if (authority) checkAuthority(authority, call);
  const given = key === undefined ? undefined : signingKey(key, call).text;
  const draw = call.draw();
  return new Struct(CERTIFICATE, { Cert: standInPem('certificate', draw), Key: given ?? standInPem('rsa2048', draw) });
}

function decoded(encoded: string, check: (text: string) => unknown, call: Call): string {
  if (isUnknown(encoded)) return encoded;
  const bytes = decodeBase64(charged(encoded, call));
  if (!bytes) throw new CallError('the certificate and the key must be in base64');
  const text = stringOf(bytes);
  if (!isUnknown(text)) check(text);
  return text;
}

export const CERTIFICATES: Readonly<Record<string, GoFunction>> = {
  genPrivateKey: fn(['string'], (name, call) => {
    const type = KEY_TYPES.find((known) => known === (name || 'rsa'));
    return type ? standInPem(type, call.draw()) : `Unknown type ${name}`;
  }),
  genCA: fn(['string', 'int'], (name, _days, call) => issue({ name }, call)),
  genCAWithKey: fn(['string', 'int', 'string'], (name, _days, key, call) => issue({ name, key }, call)),
  genSelfSignedCert: fn(['string', 'list', 'list', 'int'], (name, addresses, hosts, _days, call) =>
    issue({ name, addresses, hosts }, call),
  ),
  genSelfSignedCertWithKey: fn(
    ['string', 'list', 'list', 'int', 'string'],
    (name, addresses, hosts, _days, key, call) => issue({ name, addresses, hosts, key }, call),
  ),
  genSignedCert: fn(['string', 'list', 'list', 'int', CERTIFICATE], (name, addresses, hosts, _days, authority, call) =>
    issue({ name, addresses, hosts, authority }, call),
  ),
  genSignedCertWithKey: fn(
    ['string', 'list', 'list', 'int', CERTIFICATE, 'string'],
    (name, addresses, hosts, _days, authority, key, call) => issue({ name, addresses, hosts, authority, key }, call),
  ),
  buildCustomCert: fn(
    ['string', 'string'],
    (certificate, key, call) =>
      new Struct(CERTIFICATE, {
        Cert: decoded(certificate, readCertificate, call),
        Key: decoded(key, readPrivateKey, call),
      }),
  ),
};
