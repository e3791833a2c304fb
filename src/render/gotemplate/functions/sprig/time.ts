import type { GoFunction } from '../../values.ts';

export const TIME: Readonly<Record<string, GoFunction>> = {};
