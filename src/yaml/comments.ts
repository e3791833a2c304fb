import { Field } from '../model/field.ts';

const BLOCK_HEADER = /(?:^|[\s:-])[|>][-+\d]{0,2}\s*$/;
/** Quoted scalars, which may hold a `#`, or else the start of a comment. */
const QUOTED_OR_COMMENT = /(?<=^|[\s[{,:])(?:"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*(?:''[^']*)*')|(?<=^|\s)#/g;

/**
 * The comments of a file, each without its `#`. It reads line by line, so it also serves for templates and broken
 * files. Text in a block scalar is no comment.
 */
export function commentsIn(text: string, file: string): Field[] {
  const comments: Field[] = [];
  let blockIndent: number | undefined;
  for (const { 0: line, index } of text.matchAll(/^.*\S.*$/gm)) {
    if (blockIndent !== undefined && line.search(/\S/) > blockIndent) continue;
    const hash = line.includes('#')
      ? [...line.matchAll(QUOTED_OR_COMMENT)].find(([match]) => match === '#')
      : undefined;
    const code = line.slice(0, hash?.index);
    blockIndent = BLOCK_HEADER.test(code) ? parentIndent(code) : undefined;
    if (!hash) continue;
    const origin = { kind: 'text', file, start: index + hash.index, end: index + line.trimEnd().length } as const;
    comments.push(new Field(line.slice(hash.index + 1).trim(), origin));
  }
  return comments;
}

/** The column of the key or dash that owns a block scalar. */
const parentIndent = (code: string): number => (code.includes(':') ? code.search(/[^\s-]/) : code.lastIndexOf('- '));
