/** The Action's `args`, which are written for the lint and partly meant for the diff too. */
import { Command } from 'commander';
import { UsageError } from '../../host/errors.ts';
import { commands } from '../commands.ts';
import { makeOptions } from '../options.ts';

const QUOTED = /'([^']*)'|"([^"]*)"|\\([\s\S])/g;
const WORD = new RegExp(`(?:${QUOTED.source}|[^\\s'"\\\\])+`, 'g');

/** Splits at spaces outside quotes. Nothing is expanded. */
export function wordsOf(args: string): string[] {
  if (/['"]/.test(args.replace(WORD, ''))) throw new UsageError('the input "args" has a quote that is never closed');
  return (args.match(WORD) ?? []).map((word) => word.replace(QUOTED, '$1$2$3')).filter(Boolean);
}

/** Of a command line that the lint has accepted, the paths and the options that the diff takes too. */
export function forDiff(lintArgs: readonly string[]): string[] {
  const parser = new Command().exitOverride();
  const kept: string[] = [];
  // The formats are the lint's own, and so are the files that they name.
  const shared = commands.diff?.options.filter((name) => name !== '--format') ?? [];
  for (const option of makeOptions()) {
    parser.addOption(option);
    const name = shared.find((each) => each === option.long);
    if (name) parser.on(`option:${option.name()}`, (value) => kept.push(option.required ? `${name}=${value}` : name));
  }
  const { operands } = parser.parseOptions([...lintArgs]);
  return [...kept, '--', ...operands];
}
