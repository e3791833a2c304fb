import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isVersion, satisfies } from '../../../src/base/semver.ts';
import { describeWith } from '../../support/tools.ts';
import { expectAsHelm, runEngine } from './oracle.ts';
import { sample } from './sample.ts';

const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''));
const versionOf = (part) =>
  joined(
    fc.constantFrom('', '', 'v'),
    fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('.')),
    fc.constantFrom('', '', '', '', '-0', '-0', '-rc.1', '-rc.10', '-rc.2.a', '-rc', '-1', '-gke.5+b', '+b.01'),
  );
const version = versionOf(fc.constantFrom('0', '0', '1', '1', '2', '01'));
const bound = versionOf(fc.constantFrom('0', '0', '1', '1', '2', 'x', '*'));
const term = fc.oneof(
  { weight: 9, arbitrary: joined(fc.constantFrom(...',=,!=,>,<,>=,=>,<=,=<,~,~>,^,>= '.split(',')), bound) },
  joined(bound, fc.constant(' - '), bound),
);
const constraint = fc.oneof(term, joined(term, fc.constantFrom(' ', ',', ' , ', '||', ' || '), term));

describeWith(['helm', 'helm3'], 'semantic versions', () => {
  test.for([3, 4])('generated constraints hold as in Helm %i', (helm) => {
    const cases = sample(fc.tuple(constraint, version), 1000);
    const templates = cases.map(([range, text]) => `{{ semverCompare "${range}" "${text}" }}`);
    expect(expectAsHelm(templates, {}, { helm, maxFailures: 5 })).toEqual([]);
  });

  test('malformed versions and constraints fail as in Helm', () => {
    const versions = ['', 'latest', '1.2.3.4', ' 1.2', 'V1', '1.2.3-01', '1.2.3-a_b', '18446744073709551616'];
    const constraints = ['', '>=1,', '1 ||', '>=1<2', '== 1', '1.2x', '1 -2', '1|2', ' >= 1 ,<2 '];
    expectAsHelm([
      ...versions.map((text) => `{{ semver "${text}" }}`),
      ...constraints.map((text) => `{{ semverCompare "${text}" "1.0.0" }}`),
    ]);
  });

  test('a version has the methods that it has in Go', () => {
    const uses = `$v; $v.Original; $v.Major; typeOf $v.Minor; add $v.Patch 1; eq $v.Major 1; $v.Prerelease; $v.Metadata;
    $v.IncMajor; $v.IncMinor; $v.IncPatch.IncPatch; $v.IncPatch.Original; $v.SetPrerelease "b.1"; $v.SetPrerelease "01";
    $v.SetMetadata ""; $v.Compare (semver "1.2.0"); semver "1" | $v.GreaterThan; $v.Equal $v; $v.LessThan "1";
    toJson $v; typeOf $v; kindOf $v; quote $v; printf "%s %d" $v $v.Major; $v.major`;
    expect(expectAsHelm(uses.split(';').map((use) => `{{ $v := semver "v1.2-rc.1+b" }}{{ ${use} }}`))).toEqual([]);
    expect(runEngine('{{ (semver "1").MarshalText }}').kind).toBe('declined');
  });
});

test('satisfies tells a text that does not parse from a version that does not fit', () => {
  expect([satisfies('1.2', '^1'), satisfies('2', '^1')]).toEqual([true, false]);
  expect([satisfies('one', '^1'), satisfies('1', 'one')]).toEqual([undefined, undefined]);
  expect([isVersion('v1.2'), isVersion('1.x')]).toEqual([true, false]);
});
