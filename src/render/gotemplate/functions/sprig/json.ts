import type { GoFunction } from '../../values.ts';

export const JSON_FUNCTIONS: Readonly<Record<string, GoFunction>> = {};
