import type { GoFunction } from '../../values.ts';

export const ENCODINGS: Readonly<Record<string, GoFunction>> = {};
