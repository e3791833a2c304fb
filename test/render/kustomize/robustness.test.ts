import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Field } from '../../../src/model/field.ts';
import { startOf } from '../../../src/model/origin.ts';
import { causedBy, setIn } from '../../../src/model/write.ts';
import { buildInProcess } from '../../../src/render/kustomize/in-process.ts';
import { overlays, patchedObject } from './arbitraries.ts';
import { app, build, contextFor, requestFor } from './support.ts';

const settings = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: 150 * Number(process.env.FUZZ_SCALE ?? 1) };
const TIMEOUT = settings.numRuns * 400;

const junk = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(null, '__proto__', '(', '[', '..', { $patch: 'x' }, [[]]),
);

const patched = patchedObject('a').map(([base, patch]) =>
  app([base], { patches: [{ path: 'patch.yaml' }] }, { 'app/patch.yaml': patch }),
);

const operated = patchedObject('a').map(([base]) =>
  app(
    [base],
    {
      patches: [{ path: 'patch.yaml', target: { name: 'a', labelSelector: '!z' } }],
      replacements: [
        {
          source: { name: 'a', fieldPath: 'kind' },
          targets: [{ select: {}, fieldPaths: ['x.[y=z].0'], options: { create: true } }],
        },
      ],
    },
    {
      'app/patch.yaml': [
        { op: 'copy', from: '/metadata/name', path: '/copy' },
        { op: 'add', path: '/z', value: [] },
      ],
    },
  ),
);

test(
  'junk at any place of any file gives objects, a failure or a refusal, and never an exception',
  () =>
    fc.assert(
      fc.asyncProperty(
        fc.oneof(overlays, patched, operated),
        fc.nat(),
        fc.nat(3),
        junk,
        async (files, pick, cut, value) => {
          const root = new Field(files, startOf('files'));
          const paths = [...root.leaves()].map(([path]) => path);
          const path = paths[pick % paths.length] ?? [];
          const damaged = setIn(root, path.slice(0, Math.max(path.length - cut, 2)), causedBy(root, value));
          const { objects, failures } = await buildInProcess(
            contextFor(damaged.value as typeof files),
            requestFor('app'),
          );
          expect(failures.length && objects.length).toBe(0);
        },
      ),
      settings,
    ),
  TIMEOUT,
);

test(
  'after a merge patch, each scalar is found at its origin',
  () =>
    fc.assert(
      fc.asyncProperty(patched, async (files) => {
        const { repository } = contextFor(files);
        for (const [, leaf] of (await build(files)).objects.flatMap((object) => [...object.leaves()])) {
          const { origin } = leaf;
          const written =
            origin.kind === 'yaml'
              ? repository.documents(origin.file, 'kustomize')[origin.document]?.at(...origin.path)
              : undefined;
          expect(String(written?.value)).toBe(String(leaf.value));
        }
      }),
      settings,
    ),
  TIMEOUT,
);
