import type { GoFunction } from '../../values.ts';

export const LISTS: Readonly<Record<string, GoFunction>> = {};
