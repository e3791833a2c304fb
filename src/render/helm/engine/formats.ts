import type { GoFunction } from '../../gotemplate/values.ts';

/** Helm's functions that write and read YAML, JSON and TOML. */
export const formatsOf = (_helm: 3 | 4): Readonly<Record<string, GoFunction>> => ({});
