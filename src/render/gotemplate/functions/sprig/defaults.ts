import type { GoFunction } from '../../values.ts';

export const DEFAULTS: Readonly<Record<string, GoFunction>> = {};
