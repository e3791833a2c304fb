/** One line for each finding, as compilers print them, for an editor's list of problems. */
import type { Level } from '../model/level.ts';
import type { Location } from '../model/result.ts';
import { inert } from './escape.ts';
import { failingGaps } from './unseen.ts';
import type { Format } from './words.ts';

/** Vim tries `"FILE" … LINE: TEXT` before GCC's form, so a message of that shape would send it to the wrong file. */
const MISLEADS_VIM = /".+"\D+\d+: /;

/** `pathOf` gives a reported path as the editor must open it. */
export const lineFormat =
  (pathOf: (file: string) => string): Format =>
  (result, { verbose, strict, newOnly }) => {
    const lineOf = ({ file, line, column }: Omit<Location, 'endColumn'>, level: Level, message: string, id: string) => {
      const text = MISLEADS_VIM.test(message) ? message.replaceAll('"', "'") : message;
      return `${inert(`${pathOf(file)}:${line}:${column}: ${level}: ${text} [${id}]`)}\n`;
    };
    const failing = new Set(strict ? failingGaps(result, newOnly) : []);
    return [
      ...result.findings.map(({ location, level, message, rule }) => lineOf(location, level, message, rule)),
      ...(verbose ? result.gaps : [...failing]).map((gap) => {
        const place = { file: gap.file, line: gap.line ?? 1, column: 1 };
        return lineOf(place, failing.has(gap) ? 'error' : 'note', `${gap.reason}; to close it: ${gap.remedy}`, 'gap');
      }),
    ].join('');
  };
