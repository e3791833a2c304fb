import type { GoFunction } from '../../values.ts';

export const CRYPTO: Readonly<Record<string, GoFunction>> = {};
