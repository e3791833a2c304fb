import type { GoFunction } from '../../values.ts';

/** Adds `mustFirst` for `first`. One returns an error where the other panics, and a template fails at both. */
export const withMust = (functions: Readonly<Record<string, GoFunction>>): Record<string, GoFunction> =>
  Object.fromEntries(
    Object.entries(functions).flatMap(([name, declared]) => [
      [name, declared],
      [`must${name.charAt(0).toUpperCase()}${name.slice(1)}`, declared],
    ]),
  );
