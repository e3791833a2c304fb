/** What can be told from a chart's templates without running them. */
import { memoize } from '../../../base/collections.ts';
import { TemplateError } from '../../gotemplate/errors.ts';
import { commandsOfBody } from '../../gotemplate/syntax/operands.ts';
import type { Body, Command } from '../../gotemplate/syntax/tree.ts';
import type { ChartFile } from '../chart/file.ts';
import { parseFile } from './parse.ts';

/** The body of a file under no name, and each template that it defines. Helm 4 has all the functions of Helm 3. */
export function bodiesIn(file: ChartFile): [name: string | undefined, Body][] {
  const template = parseFile(file, 4);
  return template instanceof TemplateError ? [] : [[undefined, template.body], ...template.defines];
}

export const commandsOfFile = memoize((file: ChartFile): readonly Command[] =>
  bodiesIn(file).flatMap(([, body]) => [...commandsOfBody(body)]),
);

/** The calls of `.Capabilities.APIVersions.Has`. */
export const apiTestsIn = (file: ChartFile): Command[] =>
  file.bytes.includes('APIVersions')
    ? commandsOfFile(file).filter(({ head }) => 'keys' in head && head.keys.slice(-2).join() === 'APIVersions,Has')
    : [];
