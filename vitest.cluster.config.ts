import { defineConfig } from 'vitest/config';
import base from './vitest.config.ts';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['test/cluster/**/*.proof.ts'],
    globalSetup: 'test/cluster/setup.ts',
    // All files share one control plane, so their order is shuffled too.
    sequence: { ...base.test.sequence, shuffle: true },
    fileParallelism: false,
    maxConcurrency: 8,
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
});
