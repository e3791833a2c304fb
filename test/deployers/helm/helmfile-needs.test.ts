/** The claims of helm/needs-missing, on the real helmfile. */
import { expect, it } from 'vitest';
import { readFixture } from '../../support/fixture.ts';
import { makeDirectory } from '../../support/repository.ts';
import { lintFiles } from '../../support/run.ts';
import { describeWith } from '../../support/tools.ts';
import { sync } from './helmfile-compare.ts';
import { CHARTS } from './helmfile-generator.ts';

const fixture = (name) => Object.fromEntries(readFixture(`helm/needs-missing/${name}`).files);
const releases = (...all) =>
  `releases:\n${all.map((keys) => `  - {chart: oci://ghcr.io/acme/charts/shop, ${keys}}\n`).join('')}`;
const [postgres, shop] = [releases('name: postgres'), releases('name: shop, needs: [postgres]')];

describeWith('helmfile', 'helmfile sync', () => {
  it.each([
    ['a bare name in another namespace', fixture('wrong'), []],
    ['a release that is not there', fixture('absent'), []],
    ['a release with its namespace', fixture('right'), ['postgres', 'shop']],
    ['a release that is not installed', fixture('not-installed'), ['shop']],
    [
      'a release of a base',
      { 'helmfile.yaml': `bases: [db.yaml]\n${shop}`, 'db.yaml': postgres },
      ['postgres', 'shop'],
    ],
    ['a release of an earlier part', { 'helmfile.yaml': `${postgres}---\n${shop}` }, []],
    [
      'a release of the helmfile that lists it',
      { 'helmfile.yaml': `helmfiles: [shop.yaml]\n${postgres}`, 'shop.yaml': shop },
      [],
    ],
    [
      'a missing release, from one that is not installed',
      { 'helmfile.yaml': releases('name: a', 'name: b, installed: false, needs: [c]') },
      [],
    ],
  ])('with a need for %s', async (_, remote, deployed) => {
    const local = Object.entries(remote).map(([name, text]) => [
      name,
      text.replace(/oci:\/\/[\w./]+/g, './charts/shop'),
    ]);
    const files = { ...CHARTS, ...Object.fromEntries(local) };
    const [{ error = '', releases }, { findings }] = await Promise.all([
      sync(makeDirectory(files), []),
      lintFiles(files),
    ]);

    expect(releases.map(({ name }) => name)).toEqual(deployed);
    expect(error.includes('depend(s) on an undefined release')).toBe(!deployed.length);
    expect(findings.filter(({ rule }) => rule === 'helm/needs-missing')).toMatchObject(
      deployed.length ? [] : [{ level: 'error' }],
    );
  });
});
