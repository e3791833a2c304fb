/** How kustomize names files, for those that read a kustomization without building it. */
import { basename } from '../base/path.ts';

export const KUSTOMIZATION_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export const isKustomizationFile = (path: string): boolean => KUSTOMIZATION_FILES.includes(basename(path));

/** An entry of a generator's `files`: `key=path`, or a path whose last name is the key. */
export function fileSourceOf(entry: string): { key: string; path: string } {
  const equals = entry.indexOf('=');
  return { key: equals < 0 ? basename(entry) : entry.slice(0, equals), path: entry.slice(equals + 1) };
}
