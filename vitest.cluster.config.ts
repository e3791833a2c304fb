import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/cluster/**/*.proof.ts'],
    globalSetup: 'test/cluster/setup.ts',
    fileParallelism: false,
    maxConcurrency: 8,
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
});
