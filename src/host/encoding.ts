import { isUtf8 } from 'node:buffer';

interface Encoding {
  readonly name: 'utf8' | 'utf16le' | 'utf16be';
  readonly byteOrderMark: boolean;
}

function encodingOf(bytes: Buffer): Encoding {
  const [first, second, third] = bytes;
  if (first === 0xff && second === 0xfe) return { name: 'utf16le', byteOrderMark: true };
  if (first === 0xfe && second === 0xff) return { name: 'utf16be', byteOrderMark: true };
  // YAML starts with an ASCII character, so a zero beside it shows UTF-16 without a mark.
  if (first && second === 0 && bytes[3] === 0) return { name: 'utf16le', byteOrderMark: false };
  if (first === 0 && second && third === 0) return { name: 'utf16be', byteOrderMark: false };
  return { name: 'utf8', byteOrderMark: first === 0xef && second === 0xbb && third === 0xbf };
}

/**
 * The text without its byte-order mark. Line ends stay as they are, unless all are a bare CR. All offsets in origins
 * count in this text.
 */
export function decode(bytes: Buffer): string {
  const text = charactersOf(bytes);
  return endsLinesWithCr(text) ? text.replaceAll('\r', '\n') : text;
}

const endsLinesWithCr = (text: string): boolean => !text.includes('\n') && text.includes('\r');

export const isWellEncoded = (bytes: Buffer): boolean => encodingOf(bytes).name !== 'utf8' || isUtf8(bytes);

function charactersOf(bytes: Buffer): string {
  const { name, byteOrderMark } = encodingOf(bytes);
  const ordered = name === 'utf16be' ? Buffer.from(bytes.subarray(0, bytes.length & ~1)).swap16() : bytes;
  if (name === 'utf8') return bytes.toString('utf8', byteOrderMark ? 3 : 0);
  return ordered.toString('utf16le', byteOrderMark ? 2 : 0);
}

/** `text` encoded as `original` is, or `undefined` if that would change bytes that are not valid in the encoding. */
export function encodeLike(decoded: string, original: Buffer): Buffer | undefined {
  const encoding = encodingOf(original);
  const before = charactersOf(original);
  const text = endsLinesWithCr(before) ? decoded.replaceAll('\n', '\r') : decoded;
  if (encode(before, encoding).equals(original)) return encode(text, encoding);
  if (encoding.name !== 'utf8') return undefined;
  // A line in an older encoding, such as a comment in Latin-1, keeps its bytes as long as it is not edited.
  const bytesOf = new Map(
    linesOf(original.toString('latin1'))
      .map((line) => Buffer.from(line, 'latin1'))
      .map((bytes) => [bytes.toString(), bytes]),
  );
  const lines = linesOf(encode(text, encoding).toString()).map((line) =>
    line.includes('\uFFFD') ? bytesOf.get(line) : Buffer.from(line),
  );
  return lines.every((line) => line !== undefined) ? Buffer.concat(lines) : undefined;
}

const linesOf = (text: string): string[] => text.split(/(?=\r?\n)/);

function encode(text: string, { name, byteOrderMark }: Encoding): Buffer {
  const bytes = Buffer.from(byteOrderMark ? `\uFEFF${text}` : text, name === 'utf8' ? 'utf8' : 'utf16le');
  return name === 'utf16be' ? bytes.swap16() : bytes;
}
