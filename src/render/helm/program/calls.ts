/** The `helm` program does not say what a render read, so that is told from the text of the templates. */
import { memoize } from '../../../base/collections.ts';
import type { ChartCall } from '../../../model/chart.ts';
import { functionOf } from '../../gotemplate/syntax/operands.ts';
import type { ChartFile } from '../chart/file.ts';
import { templatesOf } from '../chart/load.ts';
import { commandsOfFile } from '../engine/search.ts';
import { isNotes } from '../engine/templates.ts';
import type { Output, UnstableCall } from '../release/output.ts';
import type { Release } from '../release/release.ts';

const CHANCE = /^(?:rand\w+|uuidv4|shuffle|bcrypt|htpasswd|encryptAES|gen\w+)$/;

const callsIn = memoize((file: ChartFile): readonly ChartCall[] =>
  commandsOfFile(file).flatMap((command) => {
    const name = functionOf(command) ?? '';
    const isWanted = name === 'lookup' || name === 'now' || CHANCE.test(name);
    return isWanted ? { name, origin: file.at(command.head), packed: file.isPacked } : [];
  }),
);

const firstUnstable = memoize((file: ChartFile): UnstableCall | undefined => {
  const call = callsIn(file).find(({ name }) => name !== 'lookup');
  return call && { ...call, source: call.name === 'now' ? 'clock' : 'chance' };
});

/** A field that changes is put down to the first such call in its own template, or else in any. */
export function usesOf(release: Release): Omit<Output, 'documents'> {
  const files = templatesOf(release.chart).filter((file) => !isNotes(file));
  const anywhere = files.map(firstUnstable).find(Boolean);
  return {
    readsState: files.some(({ text }) => /\.(?:Revision|IsInstall|IsUpgrade)\b/.test(text)),
    lookup: files.flatMap(callsIn).find(({ name }) => name === 'lookup'),
    callsBehind:
      anywhere &&
      (({ source }) => {
        const own = release.find(source)?.file;
        return [(own && firstUnstable(own)) ?? anywhere];
      }),
  };
}
