/** IP addresses as `k8s.io/utils/net` reads them, which allows leading zeros. `node:net` does not, and is I/O. */

export interface Range {
  /** The address as a string of 32 or 128 binary digits. */
  readonly bits: string;
  readonly prefix: number;
}

const binary = (number: number, width: number): string => number.toString(2).padStart(width, '0');

function parseV4(text: string): string | undefined {
  const octets = /^\d+(\.\d+){3}$/.test(text) ? text.split('.').map(Number) : [256];
  return octets.every((octet) => octet < 256) ? octets.map((octet) => binary(octet, 8)).join('') : undefined;
}

function parseV6(text: string): string | undefined {
  const groupOf = (group: string) =>
    /^0*[\da-f]{1,4}$/i.test(group) ? binary(Number.parseInt(group, 16), 16) : text.endsWith(group) && parseV4(group);
  const halves = text.split('::').map((half) => (half ? half.split(':').map(groupOf) : []));
  if (halves.length > 2 || !halves.flat().every(Boolean)) return undefined;
  const [head = '', tail] = halves.map((groups) => groups.join(''));
  if (tail === undefined) return head.length === 128 ? head : undefined;
  return head.length + tail.length < 128 ? head.padEnd(128 - tail.length, '0') + tail : undefined;
}

/** The binary digits of an address. */
export const parseAddress = (text: string): string | undefined => (text.includes(':') ? parseV6(text) : parseV4(text));

export function parseCidr(text: string | undefined): Range | undefined {
  const [, address = '', prefix] = /^(.*)\/(\d+)$/.exec(text ?? '') ?? [];
  const bits = parseAddress(address);
  return bits && Number(prefix) <= bits.length ? { bits, prefix: Number(prefix) } : undefined;
}

export const isStrictlyWithin = (inner: Range, outer: Range): boolean =>
  inner.bits.length === outer.bits.length &&
  inner.prefix > outer.prefix &&
  inner.bits.startsWith(outer.bits.slice(0, outer.prefix));
