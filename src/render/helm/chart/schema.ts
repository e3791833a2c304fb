import type { ChartFile } from './file.ts';

export const isSchema = (file: ChartFile): boolean => file.name === 'values.schema.json';
