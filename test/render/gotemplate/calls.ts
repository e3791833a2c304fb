/** Generates calls of the builtins and of those Sprig functions that use no clock, chance, JSON or version. */
import fc from 'fast-check';
import { BUILTINS } from '../../../src/render/gotemplate/functions/builtins.ts';
import { DEFAULTS } from '../../../src/render/gotemplate/functions/sprig/defaults.ts';
import { DICTS } from '../../../src/render/gotemplate/functions/sprig/dicts.ts';
import { ENCODINGS } from '../../../src/render/gotemplate/functions/sprig/encodings.ts';
import { LISTS } from '../../../src/render/gotemplate/functions/sprig/lists.ts';
import { NUMBERS } from '../../../src/render/gotemplate/functions/sprig/numbers.ts';
import { PATHS } from '../../../src/render/gotemplate/functions/sprig/paths.ts';
import { REFLECTION } from '../../../src/render/gotemplate/functions/sprig/reflection.ts';
import { REGEX } from '../../../src/render/gotemplate/functions/sprig/regex.ts';
import { STRINGS } from '../../../src/render/gotemplate/functions/sprig/strings.ts';

const FUNCTIONS = Object.assign(
  {},
  ...[BUILTINS, STRINGS, REGEX, PATHS, NUMBERS, LISTS, DICTS, DEFAULTS, REFLECTION, ENCODINGS],
);

export const DATA = { none: null, float: 2, list: [1, 'a', null, { a: 1.5 }], map: { a: { b: 'c' }, b: null } };

const oneOf = (words) => fc.constantFrom(...words.split(' '));
const spaced = (part, maxLength) => fc.array(part, { maxLength }).map((parts) => parts.join(' '));

/** A string literal made of these pieces, in which `␣` is a space. */
const textOf = (pieces, maxLength = 8) =>
  fc.array(oneOf(pieces), { maxLength, size: 'max' }).map((parts) => `"${parts.join('').replaceAll('␣', ' ')}"`);

const key = oneOf('"a" "b" "_0" ""');
const prose = textOf(
  String.raw`a a b foo A B HTTP 1 23 ␣ ␣ - _ . , / \n \t \" ' \\ $ < & = + é É ß ǆ İ Σ ᾳ 世 😀 \u00a0 \u2003 \x00 \x7f \xc3 \xa9`,
  12,
);
const words = textOf('a bc A BC D 1 23 ␣ ␣ - _ . $ é É 世', 14);
const numeral = textOf('0 0 1 7 9 12 - + . .0 _ e x 0x b o f inf NaN 9223372036854775807', 4);
const path = textOf('/ / . .. a b.c');
const url = textOf(
  String.raw`http:// x: // / / a B.c u:p@ @ : :80 ? q=1 # %20 %2f %C3%A9 %25 % [::1] [ ] ␣ é * ! + \n`,
  6,
);
const base64 = textOf(String.raw`YQ YWJj w6k A / + = = == \n \r ␣ - é`, 5);
const base32 = textOf(String.raw`ME MFRGG MFRGGZDF A 7 = === ====== \n a`, 4);
const pattern = textOf(
  String.raw`a a b . ^ $ * + ? *? | (a) (b*) (a|b)? (?P<n>.) (?i) (?m) (?s) [^a] [[:alpha:]] \\b \\d \\s \\W \\pL \\z {2} é 😀 ( [`,
  4,
);
const subject = textOf(String.raw`a a b A 1 ␣ \n é 😀 \xff`);
const replacement = textOf('$ $$ $0 $1 ${1} $2 $01 $n ${n} ${ } x - é', 3);
const text = fc.oneof(key, prose, words, numeral, textOf(String.raw`a b , é \xc3 \xa9`, 3));

const small = fc.integer({ min: -3, max: 12 }).map(String);
const integer = fc.oneof(small, small, oneOf('65 233 55296 128512 -255 9223372036854775807 -9223372036854775808'));
const float = fc.oneof(
  oneOf('0.0 -0.0 0.5 1.5 2.5 -2.5 0.125 0.1 0.2 100.0 1e6 999999.5 1e21 1e-5 0.00012 123456789012.0 5e-324'),
  fc.integer({ min: -99999, max: 99999 }).map((digits) => (digits / 1000).toFixed(3)),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value.toExponential()),
);
const bool = oneOf('true false');
const scalar = fc.oneof(
  text,
  integer,
  float,
  bool,
  oneOf('nil .none .missing .float "" 0 false'),
  fc.constantFrom('(int64 3)', '(index "a" 0)', '(float64 "NaN")', '(float64 "-inf")'),
);

const { value, list, dict } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, scalar, tie('list'), tie('dict')),
  list: fc.oneof(
    { arbitrary: spaced(tie('value'), 4).map((items) => `(list ${items})`), weight: 2 },
    fc.constantFrom(
      '.list',
      '(concat)',
      '(until 3)',
      '(splitList "," "b,a,,b")',
      '(list 1 1.0 "a" 1 "a" (list) (list))',
    ),
  ),
  dict: fc.oneof(
    {
      arbitrary: spaced(
        fc.tuple(key, tie('value')).map((pair) => pair.join(' ')),
        3,
      ).map((pairs) => `(dict ${pairs})`),
      weight: 5,
    },
    fc.constantFrom('(deepCopy .map)', '(split "," "a,")', '(merge (first (list)))'),
  ),
}));

const directive = fc
  .tuple(
    fc.stringMatching(/^[-+# 0]{0,2}$/),
    fc.constantFrom('', '', '', '', '3', '12', '*', '[1]', '[2]*', '[9]', '[x]', '['),
    fc.constantFrom('', '', '', '', '.', '.0', '.2', '.7', '.*', '[2]'),
    oneOf('v v v s s d d q f f e g G E x X o O b c U t T w % z é'),
  )
  .map((parts) => `%${parts.join('')}`);
const format = fc
  .tuple(spaced(directive, 3), fc.constantFrom('', '', '', '%', '%.'))
  .map((parts) => `"${parts.join('')}"`);

const urlParts = spaced(
  fc.tuple(oneOf('scheme host path query opaque fragment userinfo'), url).map(([name, part]) => `"${name}" ${part}`),
  5,
).map((pairs) => `(dict ${pairs})`);

const BY_TYPE = { any: value, string: text, int: small, float64: float, bool, dict };
const number = fc.oneof(numeral, integer, float);

/** Arguments that get past a function's first check. The last one repeats if the function takes more. */
const FITTING = [
  [/^printf$/, [format, value]],
  [/regex(Replace)/i, [pattern, subject, replacement]],
  [/regex(Match|Find|Split)/i, [pattern, subject, small]],
  [/^(os)?(base|clean|dir|ext|isAbs)$/i, [path]],
  [/^urlParse$/, [url]],
  [/^urlJoin$/, [urlParts]],
  [/^b64dec$/, [base64]],
  [/^b32dec$/, [base32]],
  [/case$/, [words]],
  [/^atoi$/, [numeral]],
  [/^round$/, [number, small, float]],
  [/^(must)?(slice)$/i, [list, small]],
  [/^(must)?(has|chunk)$/i, [small, list]],
  [/^(must)?(append|push|prepend|first|last|rest|initial|reverse|compact|uniq|without|sortAlpha)$/i, [list, value]],
  [/^concat$/, [list]],
  [/^dig$/, [key, key, dict, dict]],
  [/^index$/, [fc.oneof(list, dict), fc.oneof(key, oneOf('0 1 3'))]],
  [/^(eq|ne|lt|le|gt|ge)$/, [fc.oneof(key, oneOf('1 2'))]],
  [/^(get|set|unset|hasKey|pick|omit)$/, [dict, key, key]],
];

function argumentsOf(name, isFitting) {
  const { parameters, rest } = FUNCTIONS[name];
  const special = FITTING.find(([names]) => names.test(name))?.[1];
  const argument = (type, at) => {
    if (!isFitting) return fc.oneof(BY_TYPE[type], value);
    if (special) return special[at] ?? special.at(-1);
    return name in NUMBERS && type === 'any' ? number : BY_TYPE[type];
  };
  return fc
    .nat({ max: rest ? 4 : 0 })
    .chain((more) => fc.tuple(...[...parameters, ...Array(more).fill(rest)].map(argument)));
}

/** The order of `keys` and `values` is left to chance. */
const sortedIfNeeded = (name) => (name === 'keys' || name === 'values' ? '| toStrings | sortAlpha' : '');

/** A template that calls the function, and shows the type and value of the result and what became of each map. */
function callOf(name, isFitting) {
  return argumentsOf(name, isFitting).map((args) => {
    const held = args.map((arg, at) => (arg.startsWith('(') ? `$a${at}` : arg));
    const declarations = held.map((arg, at) => (arg === args[at] ? '' : `{{ ${arg} := ${args[at]} }}`));
    const shown = ['$r', ...held.filter((arg) => arg.startsWith('$'))].map(
      (arg) => `{{ printf "%T %#v;" ${arg} ${arg} }}`,
    );
    return `${declarations.join('')}{{ $r := ${name} ${held.join(' ')} ${sortedIfNeeded(name)} }}${shown.join('')}`;
  });
}

/** `count` calls of each function, with arguments that fit or with any. */
export const sampleCalls = ({ count, seed, isFitting, names = /./ }) =>
  Object.keys(FUNCTIONS)
    .filter((name) => names.test(name))
    .flatMap((name, at) => fc.sample(callOf(name, isFitting), { numRuns: count, seed: seed + at }));
