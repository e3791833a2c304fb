import type { GoFunction } from '../../values.ts';

export const REGEX: Readonly<Record<string, GoFunction>> = {};
