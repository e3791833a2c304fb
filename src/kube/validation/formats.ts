/** The syntax of names and other strings, after `k8s.io/apimachinery/pkg/util/validation`. */
import { isDnsSubdomain, isLabelValue, isQualifiedName, MAX_LABEL, MAX_NAME } from '../names.ts';
import { parseAddress, parseCidr } from './addresses.ts';

export interface Format {
  /** The words that follow "is not" in a message. */
  readonly noun: string;
  readonly advice: string;
  /** The first release of Kubernetes that no longer asks for it. */
  readonly until?: string;
  /** The most characters that `test` allows. */
  readonly limit?: number;
  test(text: string): boolean;
}

const MAX_PORT_NAME = 15;
const ENDS = 'with a letter or digit at each end';

export const DNS_SUBDOMAIN: Format = {
  noun: 'a DNS subdomain',
  advice: `use at most ${MAX_NAME} of a-z, 0-9, "-" and ".", ${ENDS}`,
  test: (text) => text.length <= MAX_NAME && isDnsSubdomain(text),
};

export const DNS_LABEL: Format = {
  noun: 'a DNS label',
  advice: `use at most ${MAX_LABEL} of a-z, 0-9 and "-", ${ENDS}`,
  limit: MAX_LABEL,
  test: (text) => text.length <= MAX_LABEL && !text.includes('.') && isDnsSubdomain(text),
};

const LETTER_FIRST: Format = {
  noun: 'a name that starts with a letter',
  advice: 'put a letter first',
  until: '1.36',
  test: (text) => !/^\d/.test(text),
};

/** A Service's name has all of these. */
export const SERVICE_NAME: readonly Format[] = [DNS_LABEL, LETTER_FIRST];

export const HOST: Format = {
  noun: 'a host name',
  advice: 'use lower-case DNS labels without a scheme, port or path; only the first may be "*"',
  test: (text) => DNS_SUBDOMAIN.test(text.replace(/^\*\./, 'a.')),
};

export const PATH_SEGMENT: Format = {
  noun: 'a name that fits in a URL',
  advice: 'leave out "/" and "%"',
  test: (text) => !/^\.\.?$|[/%]/.test(text),
};

export const LABEL_VALUE: Format = {
  noun: "a label's value",
  advice: `use at most ${MAX_LABEL} letters, digits, "-", "_" and ".", ${ENDS}`,
  limit: MAX_LABEL,
  test: (text) => text.length <= MAX_LABEL && isLabelValue(text),
};

export const QUALIFIED_NAME: Format = {
  noun: 'a qualified name',
  advice: `${LABEL_VALUE.advice}, after at most one prefix such as "example.com/"`,
  test: isQualifiedName,
};

export const ANNOTATION_KEY: Format = { ...QUALIFIED_NAME, test: (text) => QUALIFIED_NAME.test(text.toLowerCase()) };

export const PORT_NAME: Format = {
  noun: "a port's name",
  advice: `use at most ${MAX_PORT_NAME} of a-z, 0-9 and single "-", with a letter among them; write a number without quotes`,
  limit: MAX_PORT_NAME,
  test: (text) => text.length <= MAX_PORT_NAME && DNS_LABEL.test(text) && /[a-z]/.test(text) && !text.includes('--'),
};

export const DATA_KEY: Format = {
  noun: 'a key of a ConfigMap or Secret',
  advice: 'use only letters, digits, "-", "_" and "."',
  test: (text) => text.length <= MAX_NAME && /^[\w.-]+$/.test(text) && !/^\.(\.|$)/.test(text),
};

export const RELATIVE_PATH: Format = {
  noun: 'a relative path that stays inside the volume',
  advice: 'leave out a leading "/" and any ".."',
  test: (text) => !text.startsWith('/') && NO_BACKSTEPS.test(text),
};

export const NO_BACKSTEPS: Format = {
  noun: 'a path without ".."',
  advice: 'write the path that it leads to',
  test: (text) => !/(^|\/)\.\.(\/|$)/.test(text),
};

export const ABSOLUTE_PATH: Format = {
  noun: 'an absolute path',
  advice: 'start it with "/"',
  test: (text) => text.startsWith('/'),
};

export const IP_ADDRESS: Format = {
  noun: 'an IP address',
  advice: 'write one address, such as 10.0.0.1, without a mask or port',
  test: (text) => parseAddress(text) !== undefined,
};

export const CIDR: Format = {
  noun: 'a CIDR range',
  advice: 'write an address and a mask, such as 10.0.0.1/32',
  test: (text) => parseCidr(text) !== undefined,
};

export const PERCENTAGE: Format = {
  noun: 'a number or a percentage',
  advice: 'write a number without quotes, or a whole percentage such as 25%',
  test: (text) => /^\d+%$/.test(text),
};
