import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeDirectory } from '../../support/repository.ts';
import { withWorld } from '../../support/run.ts';
import { describeWith } from '../../support/tools.ts';
import { kustomizations, substituted, VARIABLES } from './arbitraries.ts';
import { cluster, kustomization, unitNamed } from './manifests.ts';
import { comparable, fluxBuild, REAL_VERSION, refusedIn } from './real-flux.ts';

/** Set these to search further than a usual run does. */
const seed = Number(process.env.FUZZ_SEED ?? 1);
const scale = Number(process.env.FUZZ_SCALE ?? 1);
const TIMEOUT = 120_000 * scale;

/** Builds each case with synclint, all in one repository, and gives their units to `inspect`. */
function withUnits(cases, inspect) {
  const files = cases.flatMap(({ files }, index) =>
    Object.entries(files).map(([path, text]) => [`c${index}/${path}`, text]),
  );
  const declarations = cases.map(({ spec }, index) => kustomization(`c${index}`, `./c${index}/app`, spec));
  return withWorld(
    { ...cluster(...declarations), ...Object.fromEntries(files) },
    (world) => inspect(cases.map((_, index) => unitNamed(world, `c${index}`))),
    { versions: { flux: REAL_VERSION } },
  );
}

/** Gives the number of cases that build. */
const expectAgreement = (cases) =>
  withUnits(cases, async (units) => {
    let built = 0;
    for (const [index, unit] of units.entries()) {
      const { spec, files } = cases[index];
      const real = await fluxBuild(makeDirectory(files), kustomization('app', './app', spec));
      const { ours, theirs } = comparable(unit, real);
      const shown = units.length > 1 ? JSON.stringify(cases[index]) : '';
      expect.soft(ours, [real.error, unit.failures[0]?.message, shown].join('\n')).toEqual(theirs);
      if (real.objects) built++;
    }
    return built;
  });

describeWith('flux', 'random Kustomizations give the same objects as flux build', () => {
  test(
    'generated and edited kustomizations',
    async () => {
      const cases = fc.sample(kustomizations, { seed, numRuns: 60 * scale });
      expect(await expectAgreement(cases)).toBeGreaterThan(cases.length / 2);
    },
    TIMEOUT,
  );

  // Flux takes long to start, so all that should build are built at once. Each of the others needs a run of its own.
  test(
    'substitution',
    async () => {
      const objects = fc
        .sample(substituted, { seed, numRuns: 600 * scale })
        .map((write, index) => [`o${index}`, write(`o${index}`)]);
      const caseOf = (chosen) => ({
        spec: { postBuild: { substitute: VARIABLES } },
        files: Object.fromEntries(chosen.map(([name, text]) => [`app/${name}.yaml`, text])),
      });
      const refused = await withUnits([caseOf(objects)], ([unit]) => new Set(refusedIn(unit).map(({ name }) => name)));
      expect(refused.size).toBeLessThan(objects.length / 2);
      expect(await expectAgreement([caseOf(objects.filter(([name]) => !refused.has(name)))])).toBe(1);
      const failing = objects.filter(([name]) => refused.has(name)).slice(0, 50 * scale);
      expect(await expectAgreement(failing.map((each) => caseOf([each])))).toBe(0);
    },
    TIMEOUT,
  );
});
