import type { GoFunction } from '../../values.ts';

export const STRINGS: Readonly<Record<string, GoFunction>> = {};
