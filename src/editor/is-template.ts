import type { Repository } from '../snapshot/repository.ts';

/** Whether a file is a Go template, of a chart or of helmfile. */
export const isTemplate = (repository: Repository, file: string): boolean =>
  file.endsWith('.gotmpl') || (file.includes('templates/') && repository.isChartContent(file));
