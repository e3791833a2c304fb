import fc from 'fast-check';
import { dump, loadAll } from 'js-yaml';
import { expect, it } from 'vitest';
import * as rules from '../../rules/index.ts';
import { lint } from '../../src/index.ts';
import { fixturesIn } from '../support/fixture.ts';
import { makeDirectory, ORIGIN } from '../support/repository.ts';

/** More runs and another seed search further: `MUTATIONS=5000 SEED=2 npx vitest run mutations`. */
const { MUTATIONS = 300, SEED = 1 } = process.env;
const ODD_VALUES = [
  null,
  '',
  ' ',
  0,
  -1,
  1.5,
  1e21,
  true,
  '60',
  'true',
  '..',
  '/',
  '*',
  '[',
  '(',
  '{{',
  `$\{`,
  `$\{A}`,
  '__proto__',
  'constructor',
  [],
  {},
  [null],
  [[]],
  [{}],
  ['a'],
  { a: null },
];

const fixtures = Object.values(rules)
  .flatMap(({ id }) => fixturesIn(id))
  .filter(({ args, stdin }) => !args.length && !stdin);

/** Each place in a value, as its container and key. */
const placesIn = (value) =>
  typeof value === 'object' && value
    ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
    : [];

function documentsIn(files) {
  return [...files].flatMap(([name, text]) => {
    try {
      return /^[^.].*\.ya?ml$/.test(name) ? [[name, loadAll(text)]] : [];
    } catch {
      return [];
    }
  });
}

it('survives a wrong value in any field of any fixture', { timeout: MUTATIONS * 1000 }, async () => {
  const mutations = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(...ODD_VALUES)), {
    minLength: 1,
    maxLength: 3,
  });
  const property = fc.asyncProperty(
    fc.noBias(fc.constantFrom(...fixtures)),
    mutations,
    async ({ name, files }, changes) => {
      const parsed = documentsIn(files);
      const places = parsed.flatMap(([, documents]) => placesIn(documents));
      for (const [index, value] of places.length ? changes : []) {
        const [container, key] = places[index % places.length];
        container[key] = structuredClone(value);
      }
      const printed = parsed.map(([file, documents]) => [
        file,
        documents.map((document) => dump(document)).join('---\n'),
      ]);
      const cwd = makeDirectory(new Map([['.synclint.yaml', `sources: { ${ORIGIN}: . }`], ...files, ...printed]));
      expect((await lint({ cwd, verbose: true })).internalErrors, name).toEqual([]);
    },
  );
  await fc.assert(property, { seed: Number(SEED), numRuns: Number(MUTATIONS), endOnFailure: true });
});
