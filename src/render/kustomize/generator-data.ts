import { isUtf8 } from 'node:buffer';
import { fileSourceOf } from '../../kube/kustomization-files.ts';
import { Field } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';
import { buildFailure } from '../../model/rendered.ts';
import { isOpaque } from '../../model/unknown.ts';
import { entriesOf } from './kustomization.ts';
import type { Loader } from './loader.ts';
import { isCiphertext, isEncryptedFile, plaintextOf } from './sops.ts';

/** One entry of a generated ConfigMap or Secret. */
interface Datum {
  readonly key: string;
  /** Bytes only if they are not text. */
  readonly value: string | Buffer;
  readonly at: Origin;
}

/** The paths that a generator reads, each with the entry that names it. */
export const generatorInputs = (generator: Field): [Field, string][] => [
  ...envEntries(generator).map((entry): [Field, string] => [entry, entry.text() ?? '']),
  ...entriesOf(generator, 'files').map((entry): [Field, string] => [entry, fileSourceOf(entry.text() ?? '').path]),
];

export function generatorData(loader: Loader, generator: Field): Datum[] {
  const data = [
    ...envEntries(generator).flatMap((entry) => envFile(loader, entry)),
    ...entriesOf(generator, 'literals').map(literal),
    ...entriesOf(generator, 'files').map((entry) => wholeFile(loader, entry)),
  ];
  const keys = new Set<string>();
  for (const { key, at } of data) {
    if (keys.has(key)) throw buildFailure(`the generator of ${generator.at('name').text()} repeats the key ${key}`, at);
    keys.add(key);
  }
  return data;
}

const envEntries = (generator: Field): Field[] => [
  ...entriesOf(generator, 'envs'),
  ...(generator.at('env').value ? [generator.at('env')] : []),
];

function literal(entry: Field): Datum {
  const text = entry.text() ?? '';
  const equals = text.indexOf('=');
  if (equals < 1) throw buildFailure('a literal must be key=value', entry);
  const value = text.slice(equals + 1);
  const quoted = value.length > 1 && /^["']/.test(value) && value[0] === value.at(-1);
  return { key: text.slice(0, equals), value: quoted ? value.slice(1, -1) : value, at: entry.origin };
}

function envFile(loader: Loader, entry: Field): Datum[] {
  const file = loader.file(entry);
  const text = loader.view.repository.text(file);
  const decrypts = loader.view.decrypts && isEncryptedFile(text);
  return [...text.matchAll(/[^\n]+/g)].flatMap(({ 0: raw, index }) => {
    const line = raw.trimStart().replace(/\r$/, '');
    const [key = ''] = line.split('=', 1);
    if (!key || key.startsWith('#') || (decrypts && key.startsWith('sops_'))) return [];
    const value = line.slice(key.length + 1);
    const start = index + raw.length - raw.trimStart().length;
    const at: Origin = {
      kind: 'text',
      file: loader.view.repository.tree.realPath(file),
      start,
      end: start + line.length,
    };
    return { key, value: decrypts && isCiphertext(value) ? plaintextOf(value) : value, at };
  });
}

function wholeFile(loader: Loader, entry: Field): Datum {
  const source = entry.text() ?? '';
  const parts = source.split('=');
  if (parts.length > 2 || parts.includes('')) throw buildFailure('a file must be given as path or key=path', entry);
  const { key, path } = fileSourceOf(source);
  const file = loader.file(entry, path);
  const { repository, decrypts } = loader.view;
  const [bytes, text] = [repository.tree.bytes(file), repository.text(file)];
  const at: Origin = { kind: 'text', file: repository.tree.realPath(file), start: 0, end: text.length };
  if (decrypts && isEncryptedFile(text)) return { key, value: plaintextOf(text), at };
  return { key, value: isUtf8(bytes) ? bytes.toString() : bytes, at };
}

/**
 * Long base64 is broken into lines, as kyaml's `encodeBase64` does, since the hash in the name covers the line breaks.
 */
export function encoded({ value, at }: Datum): Field {
  if (isOpaque(value)) return new Field(value, at);
  const text = Buffer.from(value).toString('base64');
  return new Field(text.length < 70 ? text : text.replace(/.{1,70}/g, '$&\n'), at);
}
