/** Lays out maps and lists in block style, as the emitter of go-yaml does. */
import { byteLength } from '../bytes.ts';
import { checkLength } from '../limits.ts';
import type { Value } from '../values.ts';
import { compareKeys } from './yaml-keys.ts';
import { BREAK, scalar } from './yaml-scalars.ts';

/** A scalar that is not a string, as it is written. */
interface Word {
  readonly word: string;
}

export type YamlNode = string | Word | readonly Value[] | ReadonlyMap<string, Value>;

export interface Encoder {
  /** Of go-yaml. Version 2 folds long lines, and does not indent a list under its key. */
  readonly version: 2 | 3;
  nodeOf(value: Value): YamlNode;
}

const MAX_SIMPLE_KEY = 128;
const ON_ONE_LINE = { column: 0, indent: 0, width: Infinity };

const isSimpleKey = (key: string): boolean =>
  (key.length * 3 <= MAX_SIMPLE_KEY || byteLength(key) <= MAX_SIMPLE_KEY) && !BREAK.test(key);

export function emit(root: Value, { version, nodeOf }: Encoder): string {
  const width = version === 2 ? 80 : Infinity;
  let text = '';

  /** Writes to the end of the node's last line. `keyEnd` is the column after `key:`, if the node follows one. */
  function write(node: YamlNode, indent: number, keyEnd?: number): void {
    if (typeof node === 'string') writeString(node, indent, keyEnd);
    else if ('word' in node) writeWord(node.word, keyEnd);
    else if ('length' in node) writeList(node, indent, keyEnd);
    else writeMap(node, indent, keyEnd);
    checkLength(text.length);
  }

  function writeWord(word: string, keyEnd?: number): void {
    text += keyEnd ? ` ${word}\n` : `${word}\n`;
  }

  function writeString(value: string, indent: number, keyEnd?: number): void {
    const written = scalar(value, version, { column: keyEnd ? keyEnd + 1 : indent, indent: indent || 2, width });
    const endsLine = written[0] === '|' && BREAK.test(value.slice(-1));
    text += (keyEnd ? ' ' : '') + written + (endsLine ? '' : '\n');
  }

  function writeList(items: readonly Value[], under: number, keyEnd?: number): void {
    if (!items.length) writeWord('[]', keyEnd);
    const indent = keyEnd && version === 2 ? under - 2 : under;
    const margin = ' '.repeat(indent);
    let lead = keyEnd ? `\n${margin}` : '';
    for (const item of items) {
      text += `${lead}- `;
      write(nodeOf(item), indent + 2);
      lead = margin;
    }
  }

  function writeMap(entries: ReadonlyMap<string, Value>, indent: number, keyEnd?: number): void {
    if (!entries.size) writeWord('{}', keyEnd);
    const margin = ' '.repeat(indent);
    let lead = keyEnd ? `\n${margin}` : '';
    for (const key of [...entries.keys()].sort((a, b) => compareKeys(a, b, version))) {
      const node = nodeOf(entries.get(key) ?? null);
      if (isSimpleKey(key)) {
        const written = scalar(key, version, ON_ONE_LINE);
        text += `${lead}${written}:`;
        write(node, indent + 2, indent + written.length + 1);
      } else {
        text += `${lead}? `;
        write(key, indent + 2);
        text += `${margin}: `;
        write(node, indent + 2);
      }
      lead = margin;
    }
  }

  write(nodeOf(root), 0);
  return text;
}
