import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/**
 * The text in the encoding that a byte-order mark names, else in UTF-8, and without the mark. Line ends stay as they
 * are, unless all are a bare CR. All offsets in origins count in this text.
 */
export function decode(bytes: Buffer): string {
  const text = legacyHookDecode(bytes);
  return endsLinesWithCr(text) ? text.replaceAll('\r', '\n') : text;
}

/** Whether the text holds a word. For UTF-8 that needs no decoding. */
export const holdsWord = (bytes: Buffer, word: string): boolean =>
  (getBOMEncoding(bytes) ? decode(bytes) : bytes).includes(word);

const endsLinesWithCr = (text: string): boolean => !text.includes('\n') && text.includes('\r');

/** Whether `decode` lost nothing. It reads each invalid byte as U+FFFD, so such a file cannot be written back. */
export const isWellEncoded = (bytes: Buffer): boolean => encodeLike(decode(bytes), bytes).equals(bytes);

/** `text` with the encoding, the byte-order mark and the bare CRs of `original`. */
export function encodeLike(text: string, original: Buffer): Buffer {
  const marked = getBOMEncoding(original);
  const lines = endsLinesWithCr(legacyHookDecode(original)) ? text.replaceAll('\n', '\r') : text;
  const bytes = Buffer.from(marked ? `\uFEFF${lines}` : lines, marked?.startsWith('utf-16') ? 'utf16le' : 'utf8');
  return marked === 'utf-16be' ? bytes.swap16() : bytes;
}
