import type { GoFunction } from '../../values.ts';

export const NUMBERS: Readonly<Record<string, GoFunction>> = {};
