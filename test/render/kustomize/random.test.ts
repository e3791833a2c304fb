import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeWith } from '../../support/tools.ts';
import { operation, overlays, patchedObject, relabelled, tree } from './arbitraries.ts';
import { app, build, compare, type Files, inline, object } from './support.ts';

/** Set these to search further than a usual run does. */
const seed = Number(process.env.FUZZ_SEED ?? 1);
const scale = Number(process.env.FUZZ_SCALE ?? 1);
const TIMEOUT = 120_000 * scale;

async function expectAgreement(cases: Files[]) {
  const comparisons = await Promise.all(cases.map(compare));
  const different = comparisons.flatMap(({ verdict, detail }, index) =>
    verdict === 'different' ? `${index}: ${detail}` : [],
  );
  expect(different).toEqual([]);
  expect(comparisons.filter(({ verdict }) => verdict === 'equal').length).toBeGreaterThan(cases.length / 2);
}

const widget = (name: string, spec: unknown) => object('example.com/v1', 'Widget', name, { spec });

describeWith('kustomize', 'random kustomizations give the same objects as kustomize', () => {
  test('overlays', () => expectAgreement(fc.sample(overlays, { seed, numRuns: 15 * scale })), TIMEOUT);

  test('labels', () => expectAgreement(fc.sample(relabelled, { seed, numRuns: 15 * scale })), TIMEOUT);

  // kustomize takes long to start, so each build holds many patches.
  test(
    'merge patches',
    () => {
      const batch = fc.tuple(...Array.from({ length: 60 }, (_, index) => patchedObject(`o${index}`)));
      const batches = fc.sample(batch, { seed, numRuns: 4 * scale });
      return expectAgreement(
        batches.map((pairs, index) =>
          app(
            pairs.map(([base]) => base),
            {
              patches: pairs.map(([base, patch]) =>
                inline(patch, index % 2 ? { name: base.metadata.name } : undefined),
              ),
            },
          ),
        ),
      );
    },
    TIMEOUT,
  );

  test(
    'JSON patches',
    async () => {
      const samples = fc.sample(fc.tuple(tree, operation), { seed, numRuns: 400 * scale });
      const filesOf = (chosen: typeof samples) =>
        app(
          chosen.map(([spec], index) => widget(`w${index}`, spec)),
          { patches: chosen.map(([, each], index) => inline([each], { name: `w${index}` })) },
        );
      const builds = await Promise.all(samples.map((sample) => build(filesOf([sample]))));
      const [applied = [], refused = []] = [0, 1].map((failures) =>
        samples.filter((_, index) => builds[index]?.failures.length === failures),
      );
      expect(await compare(filesOf(applied))).toEqual({ verdict: 'equal' });
      for (const sample of refused.slice(0, 30 * scale)) {
        expect(await compare(filesOf([sample])), JSON.stringify(sample)).toMatchObject({ verdict: 'both fail' });
      }
    },
    TIMEOUT,
  );
});
