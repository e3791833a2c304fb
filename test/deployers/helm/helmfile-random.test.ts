import fc from 'fast-check';
import pLimit from 'p-limit';
import { expect, test } from 'vitest';
import { describeWith } from '../../support/tools.ts';
import { compare } from './helmfile-compare.ts';
import { CHARTS, helmfiles } from './helmfile-generator.ts';

/** Set these to search further than a usual run does. */
const seed = Number(process.env.FUZZ_SEED ?? 1);
const scale = Number(process.env.FUZZ_SCALE ?? 1);

describeWith(['helmfile', 'helm'], 'random helmfiles', () => {
  test(
    'give the releases and objects that helmfile gives',
    async () => {
      const cases = fc.sample(helmfiles, { seed, numRuns: Math.ceil(40 * scale) });
      const counts = { equal: 0, refused: 0, declined: 0, different: 0 };
      await pLimit(3).map(cases, async ({ files, flags }, index) => {
        const { verdict, detail } = await compare({ files: { ...CHARTS, ...files }, flags });
        counts[verdict]++;
        const archive = Object.entries(files).map(([name, text]) => `-- ${name} --\n${text}`);
        expect
          .soft(verdict, `case ${index}, helmfile ${flags.join(' ')}\n${detail}\n${archive.join('')}`)
          .not.toBe('different');
      });
      if (process.env.FUZZ_SEED) console.log(`seed ${seed}:`, counts);
      expect(counts.declined).toBeLessThanOrEqual(cases.length / 20);
      expect(counts.equal).toBeGreaterThan(cases.length / 2);
    },
    120_000 * Math.max(scale, 1),
  );
});
