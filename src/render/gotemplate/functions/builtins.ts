import type { GoFunction } from '../values.ts';

export const BUILTINS: Readonly<Record<string, GoFunction>> = {};
