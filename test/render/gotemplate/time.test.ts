import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeWith } from '../../support/tools.ts';
import { expectAsHelm, runEngine } from './oracle.ts';
import { sample } from './sample.ts';

const actions = (list, prelude = '') => list.split(';').map((use) => `${prelude}{{ ${use} }}`);

const ELEMENTS = `2006 06 January Jan 1 01 Monday Mon 2 _2 02 __2 002 15 3 03 4 04 5 05 PM pm MST Z07:00 Z0700 Z07 -0700
  -07:00:00 -07 .000 ,999 .999999999 _ 0 9 T - : . e`.split(/\s+/);
const layout = fc.array(fc.constantFrom(...ELEMENTS, ' ', ' '), { maxLength: 7 }).map((parts) => parts.join(''));
const seconds = fc.integer({ min: 0, max: 2 ** 31 - 1 });

describeWith('helm', 'times', () => {
  test('generated layouts format as in Helm', () => {
    const zone = fc.constantFrom('UTC', 'Local', 'Europe/Berlin', 'Asia/Kolkata', 'America/St_Johns', 'No/Where');
    const templates = sample(fc.tuple(layout, seconds, zone), 500).map(
      ([text, time, name]) => `{{ dateInZone "${text}" ${time} "${name}" }}`,
    );
    expect(expectAsHelm(templates).filter((template) => !template.includes('MST'))).toEqual([]);
  });

  test('generated dates, whole and damaged, parse as in Helm', () => {
    const damage = fc.tuple(
      fc.nat(20),
      fc.nat(1),
      fc.constantFrom('', '', ' ', '0', '9', '.5', 'Z', '+', 'GMT+2', 'CEST'),
    );
    const templates = sample(fc.tuple(layout, seconds, damage), 1000).map(([text, time, [at, cut, added]]) => {
      const whole = runEngine(`{{ dateInZone "${text}" ${time} "${text.includes('MST') ? '' : 'Asia/Tehran'}" }}`);
      return `{{ toDate "${text}" "${whole}" }} {{ toDate "${text}" "${whole.slice(0, at)}${added}${whole.slice(at + cut)}" }}`;
    });
    expect(expectAsHelm(templates)).toEqual([]);
  });

  test('generated durations read and print as in Helm', () => {
    const amount = fc.constantFrom(
      '',
      '0',
      '1',
      '90',
      '1.5',
      '.25',
      '3.',
      '0.0000001',
      '2562047',
      '9223372036854775808',
    );
    const part = fc.tuple(amount, fc.constantFrom('ns', 'us', 'µs', 'ms', 's', 'm', 'h', 'h', 'd', ''));
    const templates = sample(fc.tuple(fc.constantFrom('', '-', '+'), fc.array(part, { maxLength: 3 })), 400).map(
      (parts) =>
        `{{ $d := "${parts.flat(2).join('')}" }}{{ $t := toDate "2006" "2020" }}` +
        '{{ (dateModify $d $t).Sub $t }} {{ durationRound $d }}',
    );
    expect(expectAsHelm(templates)).toEqual([]);
  });

  test('the functions and methods of times are those of Helm', () => {
    const prelude =
      '{{ $t := mustToDate "2006-01-02T15:04:05Z07:00" "2024-01-31T23:30:15.25+02:00" }}{{ $d := $t.Sub (toDate "2006" "2024") }}';
    const uses = `$t; $t.UTC; $t.Local; $t.Unix; $t.UnixMilli; $t.UnixNano; $t.Year; $t.Month; $t.Weekday; $t.YearDay; $t.Day;
    $t.Hour; $t.Nanosecond; printf "%d %s" $t.Month $t.Month; $t.Format "Jan 2 MST"; $t.Add 1500000000; $t.Add $d;
    $t.Add (int64 1); $t.AddDate 0 1 -1; $t.Truncate 3600000000000; $t.Round 60000000000; $t.Before $t; $t.After (toDate "" "");
    $t.Equal $t.UTC; $t.IsZero; $t.Nope; $d; $d.Hours; $d.Seconds; $d.Milliseconds; $d.Round 1000000000; typeOf $d; toJson $t;
    toYaml (dict "t" $t); kindOf $t; empty $t; quote $t; unixEpoch $t; unixEpoch 5; htmlDate $t; htmlDate -99999999999;
    htmlDateInZone $t "Asia/Tokyo"; date "15 MST" $t; date_in_zone "15" $t "europe/berlin"; dateInZone "15" $t "US/Eastern";
    dateInZone "MST" $t "GMT"; date "2006" 1700000000000; date_modify "-1.5h" $t; dateModify "1d" $t; mustDateModify "1d" $t;
    dateModify "1h" "today"; toDate "2006" "x"; mustToDate "2006-01-02" "2023-02-29"; duration "3700"; duration 95;
    duration (int64 95); duration "0"; duration "99999999999999999999"; durationRound (int64 7200000000001); ago now;
    now | date "2006" | len; typeOf now`;
    expect(expectAsHelm(actions(uses, prelude))).toEqual([]);
  });
});

test('only a date that is no time and no integer reads the clock', () => {
  const onSides = (use) => new Set([0, 1].map((side) => runEngine(`{{ ${use} }}`, { number: 5 }, { side }))).size;
  expect(['now', 'date "2006" .number', 'htmlDate "2020-01-01"', 'ago 5'].map(onSides)).toEqual([2, 2, 2, 2]);
  expect(['date "2006" 5', 'date "2006" (int64 .number)', 'durationRound "2h"'].map(onSides)).toEqual([1, 1, 1]);
});

test.for(
  actions('dateInZone "MST" 0 "Europe/Berlin"; dateInZone "15" 0 "PST"; now.Location; date "2006" 9000000000000000'),
)('%s is declined', (template) => expect(runEngine(template).kind).toBe('declined'));
