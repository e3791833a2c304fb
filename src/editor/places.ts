import { uniqueBy } from '../base/collections.ts';
import { mountOf } from '../base/path.ts';
import { fileOf, type Origin, originId } from '../model/origin.ts';
import type { FileSpan, View } from './assistant.ts';

/** Each place costs a parse of its file, and a longer list is of no use to anyone. */
const MAX_PLACES = 100;

/** The distinct places of some origins, without those that lie outside the work tree. */
export async function spansOf({ locator, repository }: View, origins: readonly Origin[]): Promise<FileSpan[]> {
  const isOwn = (file: string) => !mountOf(file) && repository.kind(file) === 'file';
  const wanted = uniqueBy(origins, originId).filter((origin) => origin.kind === 'template' || isOwn(fileOf(origin)));
  const spans: FileSpan[] = [];
  for (const origin of wanted.slice(0, MAX_PLACES)) {
    const { file, start, end } = await locator.place(origin);
    if (isOwn(file)) spans.push({ file, start, end });
  }
  return uniqueBy(spans, ({ file, start }) => `${file}:${start}`);
}
