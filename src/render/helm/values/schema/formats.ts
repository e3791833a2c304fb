/** The patterns and formats of a schema, as Helm's validator reads them. */
import { RE2JS, RE2JSSyntaxException } from 're2js';

export function isPattern(pattern: string): boolean {
  try {
    return Boolean(RE2JS.compile(pattern));
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return false;
    throw error;
  }
}

/** For Ajv, which tells patterns apart by their `toString`. */
export const re2 = Object.assign(
  (pattern: string) => {
    const compiled = RE2JS.compile(pattern);
    return { test: (text: string) => compiled.matcher(text).find(), toString: () => pattern };
  },
  { code: 're2' },
);

const isHostname = (text: string): boolean => {
  const name = text.replace(/\.$/, '');
  return name.length <= 253 && name.split('.').every((label) => /^(?!-)[a-z\d-]{1,63}(?<!-)$/i.test(label));
};

const isEmail = (text: string): boolean => {
  const [, domain] = /^(?:"[^\\"]*"|(?!\.)(?!.*\.[.@])[\w.!#$%&'*+/=?^`{|}~-]{0,64})@([^@]*)$/.exec(text) ?? [];
  return domain !== undefined && (domain.startsWith('[') || isHostname(domain));
};

const DATE = String.raw`\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])`;
const TIME = String.raw`(?:[01]\d|2[0-3]):[0-5]\d:(?:[0-5]\d|60)(?:\.\d+)?(?:z|[-+]\d\d:\d\d)`;
const URI = /^[a-z][a-z\d+.-]*:(?!\/\/[^/?#]* )/i;

/**
 * Drafts before 2019 enforce these. Each accepts all that Helm does, and a few rare texts more, such as 31 February.
 * Any other format accepts everything.
 */
export const FORMATS: Record<string, RegExp | ((text: string) => boolean)> = {
  date: new RegExp(`^${DATE}$`),
  time: new RegExp(`^${TIME}$`, 'i'),
  'date-time': new RegExp(`^${DATE}t${TIME}$`, 'i'),
  duration: /^P(?:\d+W|(?=.)(?:\d+[YMD])*(?:T(?:\d+[HMS])+)?)$/,
  email: isEmail,
  hostname: isHostname,
  ipv4: (text) =>
    /^(?:\d+\.){3}\d+$/.test(text) && text.split('.').every((part) => !/^0./.test(part) && Number(part) < 256),
  ipv6: (text) => URL.canParse(`http://[${text}]`),
  uri: URI,
  iri: URI,
  'uri-reference': /^[^\\]*$/,
  'json-pointer': /^(?:\/(?:[^~]|~[01])*)?$/,
  regex: isPattern,
  semver: /^(?:(?:0|[1-9]\d*)\.){2}(?:0|[1-9]\d*)(?:[-+][\da-z.+-]+)?$/i,
  uuid: /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i,
};
