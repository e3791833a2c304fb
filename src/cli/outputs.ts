import { resolve } from 'node:path';
import { unknownName } from '../base/spelling.ts';
import { UsageError } from '../host/errors.ts';
import { writeUserFile } from '../host/user-files.ts';
import { type CommandLine, screenOf } from './flags.ts';

export interface Output<Format> {
  readonly name: string;
  readonly format: Format;
  /** Absent for standard output. */
  readonly file?: string;
  readonly screen: { readonly color: boolean; readonly columns?: number | undefined };
  write(text: string): void;
}

/** Where each `--format` goes. Text goes to standard output if no other format does. */
export function outputsOf<Format>(
  commandLine: CommandLine,
  formats: Readonly<Record<string, Format>>,
): Output<Format>[] {
  const { flags, terminal } = commandLine;
  const requests = [...new Set(flags.format)].map((request) => {
    const [name = '', file] = request.split(/=(.*)/s);
    if (file === '') throw new UsageError(`--format ${request} names no file`);
    return { name, file: file === '-' ? undefined : file };
  });
  const places = requests.map(({ file }) => file && resolve(terminal.cwd, file));
  const clash = requests.find((_, index) => places.indexOf(places[index]) < index);
  if (clash)
    throw new UsageError(`two formats cannot both go to ${clash.file ?? 'standard output'}; write --format NAME=FILE`);
  if (!places.includes(undefined)) requests.unshift({ name: 'text', file: undefined });

  return requests.map(({ name, file }) => {
    const format = Object.hasOwn(formats, name) ? formats[name] : undefined;
    if (!format) throw new UsageError(unknownName('format', name, Object.keys(formats)));
    if (file)
      return { name, format, file, screen: { color: false }, write: (text) => writeUserFile(terminal.cwd, file, text) };
    return {
      name,
      format,
      screen: screenOf(commandLine, terminal.stdout),
      write: (text) => terminal.stdout.write(text),
    };
  });
}
