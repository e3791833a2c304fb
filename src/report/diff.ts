import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { inert } from './escape.ts';
import { paintDiffLine, painter } from './terminal.ts';
import type { Format } from './words.ts';

/** The fixes as a patch that `git apply` takes. */
export const diff: Format = ({ changes }, { color }) => {
  const paint = painter(color);
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return changes
    .map(({ file, before, after }) =>
      createTwoFilesPatch(`a/${inert(file)}`, `b/${inert(file)}`, before, after, undefined, undefined, options),
    )
    .join('')
    .replace(/[^\r\n]+|\r(?!\n)/g, (line) => paintDiffLine(paint, line));
};
