import type { GoFunction } from '../../values.ts';

export const DICTS: Readonly<Record<string, GoFunction>> = {};
