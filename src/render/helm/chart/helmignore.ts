import { globMatcher, PATH_GLOB } from '../../../base/glob.ts';
import { basename } from '../../../base/path.ts';
import { buildFailure } from '../../../model/rendered.ts';
import { lineAt } from '../../../yaml/lines.ts';
import type { ChartFile } from './file.ts';

export type IgnoreTest = (path: string, isDirectory: boolean) => boolean;

/**
 * Follows Helm's `Rules.Ignore`. The rules look like Git's, but the first that applies wins, and `!x` ignores all that
 * is not `x`.
 */
export function ignoreTest(file: ChartFile | undefined): IgnoreTest {
  const lines = [...(file?.text ?? '').matchAll(/^.+$/gm)]
    .map(({ 0: text, index }) => ({ text: text.trim(), index }))
    .filter(({ text }) => text && !text.startsWith('#'));
  const refused = lines.find(({ text }) => text.includes('**'));
  if (file && refused)
    throw buildFailure('Helm does not support ** in .helmignore', file.at(lineAt(file.text, refused.index)));
  const rules = [...lines.map(({ text }) => text), 'templates/.?*'].map(parseRule);
  return (path, isDirectory) => rules.some((rule) => rule(path, isDirectory));
}

function parseRule(line: string): IgnoreTest {
  const negated = line.startsWith('!');
  const onlyDirectories = line.endsWith('/');
  const pattern = line.slice(Number(negated), onlyDirectories ? -1 : undefined);
  const matcher = globMatcher(pattern.replace(/^\//, ''), PATH_GLOB);
  return (path, isDirectory) => {
    const matches = (isDirectory || !onlyDirectories) && matcher(pattern.includes('/') ? path : basename(path));
    return matches !== negated;
  };
}
