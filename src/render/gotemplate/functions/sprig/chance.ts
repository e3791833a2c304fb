import type { GoFunction } from '../../values.ts';

export const CHANCE: Readonly<Record<string, GoFunction>> = {};
