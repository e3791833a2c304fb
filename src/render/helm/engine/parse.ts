import { cachePer, getOrMake, memoize } from '../../../base/collections.ts';
import { buildFailure } from '../../../model/rendered.ts';
import { stringOf } from '../../gotemplate/bytes.ts';
import { TemplateError } from '../../gotemplate/errors.ts';
import { MAX_TOKENS } from '../../gotemplate/limits.ts';
import { parseTemplate } from '../../gotemplate/syntax/parse.ts';
import type { Source, Template } from '../../gotemplate/syntax/tree.ts';
import type { ChartFile } from '../chart/file.ts';
import { type Chart, templatesOf } from '../chart/load.ts';
import type { HelmMajor } from '../request.ts';
import { HELM_FUNCTIONS } from './functions.ts';

/** By a file's bytes, which charts with the same template share. */
const sources = new WeakMap<Buffer, Source>();
const bytesOfSource = new WeakMap<Source, Buffer>();
const parsed = cachePer<Buffer, HelmMajor, Template | TemplateError>();

/** Go reads a template as bytes, whatever their encoding. */
export const sourceOf = (file: ChartFile): Source =>
  getOrMake(sources, file.bytes, () => {
    const source = { text: stringOf(file.content) };
    bytesOfSource.set(source, file.bytes);
    return source;
  });

const templatesByBytes = memoize((chart: Chart) => new Map(templatesOf(chart).map((file) => [file.bytes, file])));

/** The file that a place is in, in this chart or below it. The text that `tpl` runs has none. */
export function fileOfSource(chart: Chart, source: Source): ChartFile | undefined {
  const bytes = bytesOfSource.get(source);
  return bytes && templatesByBytes(chart).get(bytes);
}

/** A template or its fault, for a text that `tpl` may run or for a file. */
export function tryParse(source: Source, helm: HelmMajor): Template | TemplateError {
  try {
    return parseTemplate(source, HELM_FUNCTIONS[helm]);
  } catch (error) {
    if (error instanceof TemplateError) return error;
    throw error;
  }
}

export const parseFile = (file: ChartFile, helm: HelmMajor): Template | TemplateError =>
  parsed(file.bytes, helm, () => tryParse(sourceOf(file), helm));

/** The largest public charts have about a quarter of this. */
const MAX_TOKENS_OF_CHART = 500_000;

/** Throws a `Failure` before the trees of all the templates would fill the memory. */
export function checkTokens(templates: readonly ChartFile[], helm: HelmMajor): void {
  let tokens = 0;
  for (const file of templates) {
    const template = parseFile(file, helm);
    tokens += template instanceof TemplateError ? Math.min(file.bytes.length / 2, MAX_TOKENS) : template.tokens;
    if (tokens > MAX_TOKENS_OF_CHART)
      throw buildFailure(
        'the actions of this chart and its subcharts hold more than the limit of 500,000 words',
        file.at(),
      );
  }
}
