import type { GoFunction } from '../../values.ts';

export const SEMVER: Readonly<Record<string, GoFunction>> = {};
