import type { GoFunction } from '../../values.ts';

export const REFLECTION: Readonly<Record<string, GoFunction>> = {};
