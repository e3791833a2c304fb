import { delimiter, join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { environmentPath } from './scripts/lib/tools.mjs';
import { reportSkips } from './test/support/report-skips.ts';

/** synclint looks for helm, kustomize and kubectl on PATH, so the pinned ones come first. */
const pinned = ['main', 'kubectl'].map((name) => join(environmentPath(name), 'bin'));

export default defineConfig({
  plugins: [reportSkips],
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: 'test/support/own-cache.ts',
    // Files share nothing, so they keep Vitest's order, which starts the slowest first.
    sequence: { shuffle: { tests: true }, seed: 1 },
    restoreMocks: true,
    unstubEnvs: true,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    env: { PATH: [...pinned, process.env.PATH].join(delimiter) },
  },
});
