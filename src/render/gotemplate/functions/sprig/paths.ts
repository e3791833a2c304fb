import type { GoFunction } from '../../values.ts';

export const PATHS: Readonly<Record<string, GoFunction>> = {};
