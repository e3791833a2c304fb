import { uniqueBy } from '../base/collections.ts';
import { isDownloadedPath } from '../base/path.ts';
import { fileOf, type Origin, originId, rootOf } from '../model/origin.ts';
import type { FileSpan, View } from './assistant.ts';

/** Each place costs a parse of its file, and a longer list is of no use to anyone. */
const MAX_PLACES = 100;

/** Inside an archive, whose values all have the origin of the line that asks for it. */
const isPacked = (origin: Origin): boolean =>
  'host' in origin && ((origin.kind === 'within' && origin.text === '') || isPacked(origin.host));

/** The distinct places of some origins, without those that an editor cannot open. */
export async function spansOf({ locator, repository }: View, origins: readonly Origin[]): Promise<FileSpan[]> {
  const canOpen = (file: string) => !isDownloadedPath(file) && repository.kind(file) === 'file';
  // The file of a template's output is known only once it is placed.
  const wanted = uniqueBy(origins, originId).filter(
    (origin) => !isPacked(origin) && (rootOf(origin).kind === 'template' || canOpen(fileOf(origin))),
  );
  const spans: FileSpan[] = [];
  for (const origin of wanted.slice(0, MAX_PLACES)) {
    const { file, start, end } = await locator.place(origin);
    if (canOpen(file)) spans.push({ file, start, end });
  }
  return uniqueBy(spans, ({ file, start }) => `${file}:${start}`);
}
