import { memoize } from '../../../base/collections.ts';
import type { ChartFile } from './file.ts';

const KNOWN_DRAFT = /^https?:\/\/json-schema\.org\/(?:schema|draft-0[467]\/schema|draft\/20(?:19-09|20-12)\/schema)#?$/;

export const isSchema = (file: ChartFile): boolean => file.name === 'values.schema.json';

/** Helm follows a schema's references to any URL or file, so it only gets a schema that has none. */
export const isSelfContained = memoize((file: ChartFile): boolean => {
  let contained = true;
  try {
    JSON.parse(file.text, (key, value: unknown) => {
      if (typeof value !== 'string') return value;
      if (/^\$(?:ref|dynamicRef|recursiveRef)$/.test(key) && !value.startsWith('#')) contained = false;
      if (key === '$schema' && !KNOWN_DRAFT.test(value)) contained = false;
      return value;
    });
  } catch {
    return false;
  }
  return contained;
});
