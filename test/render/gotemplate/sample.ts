import fc from 'fast-check';

/** `SEED=7 SCALE=50 npx vitest run FILE` searches further than the suite has time for. */
export const SCALE = Number(process.env.SCALE ?? 1);

export const sample = (arbitrary, count) =>
  fc.sample(arbitrary, { seed: Number(process.env.SEED ?? 1), numRuns: count * SCALE, unbiased: true });
