/** Values that are hard to write as YAML, JSON or TOML. */
import fc from 'fast-check';

/** Raise these by hand for a longer search. */
export const SAMPLING = { seed: Number(process.env.SEED ?? 13), numRuns: Number(process.env.RUNS ?? 300) };

const WORDS =
  `y N yes No ON off true False null Null ~ << = .inf -.Inf +.INF .nan .NaN --- ... - ? : 0 1 -1 +1 007 08 0x1F 0X1f
0o17 0b101 -0b1 0b-1 0o-7 0x 1_000 _1 1_ 1. .5 .5_0 ._5 1e3 1E+3 1e999 1.2.3 0xFFFFFFFFFFFFFFFF -0xFFFFFFFFFFFFFFFF 1:30 1:60 190:20:30.15
2024-01-02 2024-1-2 2023-02-29 2024-02-29 2024-13-01 2024-01-02T03:04:05Z 2024-01-02t3:4:5.5+01:00 2024-01-02T03:04:05
2024-01-02T24:00:00Z 2024-01-02T03:04:05,1-24:60 100m 1Gi nginx:1.2 http://a/b a a1 a01 a10 a2 a1b A B b _ é ß ٣ 名前`.split(
    /\s/,
  );
const MARKS = [
  ...'#,[]{}&*!|>\'"%@`\\/:-?.<=_+0159eTx',
  ': ',
  ' #',
  '- ',
  ' ',
  ' ',
  '  ',
  '\n',
  '\n',
  '\n\n',
  ' 03:04:05',
];
const RARE = [...'\t\r\0\x07\b\f\x1b\x7f\x85\x9f\xa0\u2028\u2029\ufeff\ufffd\uffff😀𝐀'];
const PROSE = ['lorem ipsum dolor sit amet ', 'consectetur adipiscing elit sed do', 'x'.repeat(70), ' a b c d e f g h'];

const piece = fc.oneof(
  { arbitrary: fc.constantFrom(...WORDS), weight: 8 },
  { arbitrary: fc.constantFrom(...MARKS), weight: 10 },
  { arbitrary: fc.constantFrom(...PROSE), weight: 6 },
  { arbitrary: fc.constantFrom(...RARE), weight: 1 },
);
const joined = (maxLength) => fc.array(piece, { maxLength, size: 'max' }).map((pieces) => pieces.join(''));

export const text = fc.oneof(joined(1), joined(3), joined(14));

const number = fc.oneof(
  fc.integer(),
  fc.double({ noNaN: true, noDefaultInfinity: true }),
  fc.tuple(fc.integer({ min: -999, max: 999 }), fc.integer({ min: -9, max: 22 })).map(([a, b]) => Number(`${a}e${b}`)),
  fc.constantFrom(2 ** 53, 2 ** 63, -(2 ** 63), 2 ** 64, 1234567.5),
);

/** Go's order is not transitive where keys differ after a shared digit, so Helm's own output varies for those. */
const hasOneOrder = (entries) => entries.length < 3 || entries.filter(([key]) => /\p{Nd}/u.test(key)).length < 3;

export const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(
      text,
      text,
      text,
      number.map((n) => n || 0),
      fc.constantFrom(null, true, false),
    ),
    fc.array(tie('value'), { maxLength: 3 }),
    fc
      .array(fc.tuple(fc.oneof(joined(1), joined(2), text), tie('value')), { maxLength: 4 })
      .filter(hasOneOrder)
      .map(Object.fromEntries),
  ),
}));
