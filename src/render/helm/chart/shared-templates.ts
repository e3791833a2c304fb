import { bytesDigest, ChartFile } from './file.ts';

const buffers = new Map<string, WeakRef<Buffer>>();
const cleaner = new FinalizationRegistry((key: string) => buffers.get(key)?.deref() ?? buffers.delete(key));

/**
 * Gives equal templates of different charts one buffer, and so one syntax tree: many charts vendor the same library.
 * Within a chart and its subcharts each copy keeps a buffer of its own, so that a tree there leads back to one file.
 */
export class SharedTemplates {
  readonly #copies = new Map<string, number>();

  share(file: ChartFile): ChartFile {
    if (!file.isTemplate) return file;
    const content = bytesDigest(file.bytes);
    const copy = (this.#copies.get(content) ?? 0) + 1;
    this.#copies.set(content, copy);
    return new ChartFile(file.name, bufferFor(`${content} ${copy}`, file.bytes), file.place);
  }
}

function bufferFor(key: string, bytes: Buffer): Buffer {
  const known = buffers.get(key)?.deref();
  if (known) return known;
  // A view is a new object even if these bytes already serve another key.
  const view = bytes.subarray();
  buffers.set(key, new WeakRef(view));
  cleaner.register(view, key);
  return view;
}
