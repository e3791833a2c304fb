import { posix } from 'node:path';
import type { Command, CommandExpansionPart, ParameterExpansionPart, Word, WordPart } from 'unbash';
import { dirname } from '../../base/path.ts';
import { absolute, pathsFor } from './directories.ts';
import type { Excerpt } from './excerpt.ts';

/** A variable's elements; a scalar has one. `unset` may still be in the real environment. */
export type Value = readonly Excerpt[] | 'unset' | 'unknown';

/** What a word is expanded with. */
export interface ExpansionContext {
  readonly source: Excerpt;
  /** The script's own path, if it is a file. */
  readonly script: string | undefined;
  readonly directories: readonly string[];
  readonly lookUp: (name: string) => Value;
}

/** Part of a word after expansion. */
interface Chunk {
  readonly text: Excerpt;
  /** It came from an unquoted expansion, so white space in it separates words. */
  readonly splits?: boolean;
  /** It is a later element of an array. */
  readonly startsWord?: boolean;
}

/** The arguments that a word becomes. */
export function expandWord(word: Word, context: ExpansionContext): Excerpt[] {
  const words: Excerpt[][] = [[]];
  for (const { text, splits, startsWord } of chunksOf(word, context, false)) {
    if (startsWord) words.push([]);
    for (const part of splits ? text.matches(/\s+|\S+/g) : [text]) {
      if (splits && !part.text.trim()) words.push([]);
      else words.at(-1)?.push(part);
    }
  }
  return words.flatMap(([first, ...rest]) => first?.concat(rest) ?? []);
}

/** The value that a word assigns, which is not split. */
export function expandValue(word: Word, context: ExpansionContext): Excerpt {
  const parts = chunksOf(word, context, true).flatMap(({ text, startsWord }) =>
    startsWord ? [text.slice(0, 0).becomes(' '), text] : [text],
  );
  return writtenAs(word, context).slice(0, 0).concat(parts);
}

const writtenAs = ({ pos, end }: Word | WordPart, context: ExpansionContext): Excerpt => context.source.slice(pos, end);

function chunksOf(word: Word, context: ExpansionContext, quoted: boolean): Chunk[] {
  if (!word.parts) return [{ text: writtenAs(word, context).decodedAs(word.value) }];
  return word.parts.flatMap((part) => expandPart(part, context, quoted));
}

function expandPart(part: WordPart, context: ExpansionContext, quoted: boolean): Chunk[] {
  const written = writtenAs(part, context);
  switch (part.type) {
    case 'Literal':
    case 'AnsiCQuoted':
      return [{ text: written.decodedAs(part.value) }];
    case 'SingleQuoted':
      return [{ text: written.slice(1, 1 + part.value.length) }];
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.length
        ? part.parts.flatMap((inner) => expandPart(inner, context, true))
        : [{ text: written.slice(0, 0) }];
    case 'Glob':
    case 'BraceExpansion':
      // `--set list[0]=a` and `--set list={a,b}` look like patterns, but their authors mean them literally.
      return [{ text: /[$`*]/.test(part.text) ? written.unresolved() : written }];
    case 'SimpleExpansion':
      return substitute(written, firstOf(variable(part.text.slice(1), written, context)), quoted);
    case 'ParameterExpansion':
      return expandParameter(part, written, context, quoted);
    case 'CommandExpansion': {
      const output = outputOf(part, context);
      return [{ text: output === undefined ? written.unresolved() : written.becomes(output) }];
    }
    default:
      return [{ text: written.unresolved() }];
  }
}

function variable(name: string, reference: Excerpt, context: ExpansionContext): Value {
  const path =
    name === 'PWD' ? context.directories[0] : ['0', 'BASH_SOURCE'].includes(name) ? context.script : undefined;
  if (path !== undefined) return [reference.becomes(absolute(path))];
  return context.lookUp(name);
}

const firstOf = (value: Value): Value => (typeof value === 'string' ? value : value.slice(0, 1));

function substitute(reference: Excerpt, value: Value, quoted: boolean): Chunk[] {
  if (typeof value === 'string') return [{ text: reference.unresolved() }];
  return value.map((element, index) => ({ text: element.through(reference), splits: !quoted, startsWord: index > 0 }));
}

function expandParameter(
  part: ParameterExpansionPart,
  written: Excerpt,
  context: ExpansionContext,
  quoted: boolean,
): Chunk[] {
  const { operation, index } = part;
  const value = part.prefix ? 'unknown' : elementsOf(variable(part.parameter, written, context), index?.text);
  if (!operation) return substitute(written, value, quoted);
  if (operation.type === 'Remove' && part.text.endsWith('%/*}') && operation.operator === '%') {
    const path = typeof value === 'string' ? undefined : value[0]?.text;
    if (path?.includes('/')) return [{ text: written.becomes(posix.dirname(path)) }];
  }
  if (operation.type !== 'Default' || value === 'unknown') return substitute(written, 'unknown', quoted);
  const isSet = value !== 'unset' && (!operation.operator.startsWith(':') || value.some(({ text }) => text));
  const operand = () =>
    chunksOf(operation.operand, context, quoted).map((chunk) =>
      operation.operand.parts ? chunk : { ...chunk, splits: !quoted },
    );
  if (operation.operator.endsWith('+')) {
    if (value === 'unset') return substitute(written, value, quoted);
    return isSet ? operand() : [{ text: written.slice(0, 0), splits: !quoted }];
  }
  // `${FLAGS:-}` is written to satisfy `set -u`, so its empty text is not taken as the value.
  const hasDefault = !operation.operator.endsWith('?') && operation.operand.value !== '';
  return isSet || !hasDefault ? substitute(written, value, quoted) : operand();
}

function elementsOf(value: Value, index = '0'): Value {
  if (typeof value === 'string' || index === '@' || index === '*') return value;
  return /^\d+$/.test(index) ? value.slice(Number(index), Number(index) + 1) : 'unknown';
}

/** The output of the usual ways to name a directory, such as `$(cd "$(dirname "$0")" && pwd)`. */
function outputOf({ script }: CommandExpansionPart, context: ExpansionContext): string | undefined {
  if (!script || script.source !== undefined) return undefined;
  const commands = script.commands.flatMap(({ command }) => (command.type === 'AndOr' ? command.commands : [command]));
  const [last, ...earlier] = commands.toReversed();
  let { directories } = context;
  for (const command of earlier.reverse()) {
    if (command.type !== 'Command' || command.name?.value !== 'cd') return undefined;
    directories = operandOf(command, { ...context, directories });
  }
  const path = last?.type === 'Command' ? pathPrintedBy(last, { ...context, directories }) : undefined;
  return path && absolute(path);
}

function pathPrintedBy(command: Command, context: ExpansionContext): string | undefined {
  switch (command.name?.value) {
    case 'pwd':
      return context.directories[0];
    case 'realpath':
    case 'readlink':
      return operandOf(command, context)[0];
    case 'dirname':
      return operandOf(command, context)
        .filter((path) => path !== '.')
        .map(dirname)[0];
    case 'git':
      return command.args.at(-1)?.text === '--show-toplevel' ? '.' : undefined;
    default:
      return undefined;
  }
}

function operandOf(command: Command, context: ExpansionContext): string[] {
  const word = command.args.at(-1);
  return word?.type === 'Word' ? pathsFor(expandValue(word, context).text, context.directories) : [];
}
