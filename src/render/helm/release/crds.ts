import { getOrMake, memoize } from '../../../base/collections.ts';
import { digest, noCache } from '../../../host/cache.ts';
import { Field } from '../../../model/field.ts';
import { type KubeObject, objectsIn } from '../../../model/object.ts';
import type { RenderContext } from '../../context.ts';
import type { ChartFile } from '../chart/file.ts';
import type { Release } from './release.ts';

/** Parsing a larger file costs more than loading its cached JSON. */
const CACHED_FROM_BYTES = 32 * 1024;

export const isCrdFile = ({ name }: ChartFile): boolean => /^crds\/.*\.(?:ya?ml|json)$/i.test(name);

const parsed = new WeakMap<ChartFile, readonly Field[]>();

/** Throws a `Failure` if it is not YAML. */
export const crdDocuments = (context: RenderContext, file: ChartFile): readonly Field[] =>
  getOrMake(parsed, file, () => documentsOf(context, file));

const objectsOf = memoize((documents: readonly Field[]) => objectsIn(documents, { chartCrd: true }));

/**
 * The files in `crds/` are no templates, so they are read as they stand, like Helm's `CRDObjects`. Throws a `Failure`
 * if one is not YAML.
 */
export function crdsOf({ context, enabled }: Release): KubeObject[] {
  return [...new Set(enabled.flatMap(({ chart }) => chart.files))]
    .filter(isCrdFile)
    .flatMap((file) => objectsOf(crdDocuments(context, file)));
}

function documentsOf({ cache }: RenderContext, chartFile: ChartFile): Field[] {
  const { place: file, bytes } = chartFile;
  if (cache === noCache || typeof file !== 'string' || bytes.length < CACHED_FROM_BYTES) return chartFile.documents();
  const key = digest(['documents 1', bytes]);
  const known = cache.get(key);
  const values: unknown[] = known ? JSON.parse(known.toString()) : chartFile.documents().map(({ value }) => value);
  if (!known) cache.set(key, JSON.stringify(values));
  return values.map((value, document) => new Field(value, { kind: 'yaml', file, document, path: [] }));
}
