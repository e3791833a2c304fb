import { delimiter, join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { environmentPath } from './scripts/lib/tools.mjs';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/cluster/**'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    env: {
      PATH: [process.env.PATH, ...['main', 'kubectl'].map((name) => join(environmentPath(name), 'bin'))].join(
        delimiter,
      ),
      SYNCLINT_CACHE_DIR: join(import.meta.dirname, '.tools/cache'),
    },
  },
});
