// esbuild plugins that shorten start-up.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** V8 reads a large table much faster as JSON than as an object literal. */
export const parsedJson = (filter) => ({
  name: 'parsed-json',
  setup: (build) =>
    build.onLoad({ filter }, ({ path }) => ({
      contents: `export default JSON.parse(${JSON.stringify(readFileSync(path, 'utf8'))})`,
    })),
});

/**
 * esbuild makes a chunk for each set of lazy modules that share some code, and Node pays for each file that it loads.
 * If every lazy module imports `core`, all that `core` needs stays in one chunk. What `launcher` imports is left light.
 */
export const sharedCore = (core, launcher) => ({
  name: 'shared-core',
  setup(build) {
    build.onResolve({ filter: /^\./ }, ({ kind, importer, path, resolveDir }) =>
      kind === 'dynamic-import' && importer !== launcher
        ? { path: join(resolveDir, path), namespace: 'lazy' }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `import ${JSON.stringify(core)}; export * from ${JSON.stringify(path)};`,
      resolveDir: '/',
    }));
  },
});
