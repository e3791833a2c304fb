/**
 * Pins the functions whose result differs between runs: the clock, chance and `lookup`. Each call becomes an `include`
 * of a stand-in, on the same line, that gets the call's number. A stand-in has two fixed answers, and a call that is
 * flipped gives the second. Every render of a chart has the same templates; only the stand-ins differ.
 */

import type { Token } from '../../gotemplate-old/lexer.ts';
import { type Action, actionsIn, commandEnd, stringOf } from './actions.ts';

export type CallSource = 'clock' | 'chance' | 'lookup';

interface StandIn {
  /** Absent for a function that only has to accept what other stand-ins give. */
  readonly source?: CallSource;
  /** A template that sees `$a`, `$b` and `$c` for the arguments, `$side` (0, or 1 if flipped) and `$letter`. */
  readonly body: string;
  /** What turns its text back into the function's type. */
  readonly back?: string;
}

/**
 * The two times that `now` can give. They differ in every part, from year to second, and each part prints at its
 * greatest width.
 */
const NOW = '(add 1921573230 (mul $side 34579643))';
const IS_TIME = '(has (typeOf ARG) (list "time.Time" "*time.Time" "int" "int32" "int64"))';

/** Given anything but a time or an integer, these functions read the clock themselves. */
function date(call: string, time: string): StandIn {
  const [given, pinned] = [call, call.replace(time, NOW)];
  return {
    source: 'clock',
    body: `{{ if ${IS_TIME.replace('ARG', time)} }}{{ ${given} }}{{ else }}{{ ${pinned} }}{{ end }}`,
  };
}

const chance = (body: string, back?: string): StandIn => ({ source: 'chance', body, back });
const letters = chance('{{ repeat $a $letter }}');
const pem = (label: string) =>
  `(printf "-----BEGIN ${label}-----\\n%s\\n-----END ${label}-----\\n" (repeat 64 $letter))`;
const certificate = chance(`{{ dict "Cert" ${pem('CERTIFICATE')} "Key" ${pem('PRIVATE KEY')} | toJson }}`, 'fromJson');

const STAND_INS = new Map<string, StandIn>(
  Object.entries({
    now: { source: 'clock', body: `{{ date "2006-01-02 15:04:05" ${NOW} }}`, back: 'toDate `2006-01-02 15:04:05`' },
    ago: { source: 'clock', body: '{{ add1 $side }}h0m0s' },
    date: date('date $a $b', '$b'),
    dateInZone: date('dateInZone $a $b $c', '$b'),
    date_in_zone: date('dateInZone $a $b $c', '$b'),
    htmlDate: date('htmlDate $a', '$a'),
    htmlDateInZone: date('htmlDateInZone $a $b', '$a'),
    randAlpha: letters,
    randAlphaNum: letters,
    randAscii: letters,
    randNumeric: chance('{{ add 1 (mod $id 4) (mul $side 4) | toString | repeat $a }}'),
    randBytes: chance('{{ repeat $a $letter | b64enc }}'),
    randInt: chance('{{ ternary $a (sub $b 1) (eq $side 0) }}', 'atoi'),
    uuidv4: chance(
      '{{ "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx" | replace "x" (printf "%x" (add 10 (mod $id 3) (mul $side 3))) }}',
    ),
    shuffle: chance('{{ if $side }}{{ splitList "" $a | reverse | join "" }}{{ else }}{{ $a }}{{ end }}'),
    bcrypt: chance('$2a$10${{ print $letter $a | sha256sum | trunc 53 }}'),
    htpasswd: chance('{{ $a }}:$2a$10${{ print $letter $b | sha256sum | trunc 53 }}'),
    encryptAES: chance('{{ if $b }}{{ print $letter $b | b64enc }}{{ end }}'),
    decryptAES: { body: '{{ b64dec $b | substr 1 -1 }}' },
    genPrivateKey: chance(`{{ ${pem('PRIVATE KEY')} }}`),
    genCA: certificate,
    genCAWithKey: certificate,
    genSelfSignedCert: certificate,
    genSelfSignedCertWithKey: certificate,
    genSignedCert: certificate,
    genSignedCertWithKey: certificate,
    buildCustomCert: { body: '{{ dict "Cert" (b64dec $a) "Key" (b64dec $b) | toJson }}', back: 'fromJson' },
    keys: chance(
      '{{ $keys := list }}{{ range rest . }}{{ $keys = concat $keys (keys (default dict .) | sortAlpha) }}{{ end }}' +
        '{{ ternary $keys (reverse $keys) (eq $side 0) | default list | toJson }}',
      'fromJsonArray | toStrings',
    ),
    lookup: { source: 'lookup', body: '{{ include "synclint.answer" . }}', back: 'fromJson' },
  } satisfies Record<string, StandIn>),
);

/** A quick test that spares most text the lexer. */
export const MAY_CALL = new RegExp(`[\\s({|](?:${[...STAND_INS.keys()].join('|')})\\b`);

export interface CallSite {
  readonly name: string;
  readonly source: CallSource | undefined;
  /** What a finding points at. */
  readonly token: Token;
  readonly action: Action;
  /** The layout of the date that it feeds. */
  readonly format: string | undefined;
  /** The changes that make it call its stand-in. They use only backquotes, which no YAML or JSON string escapes. */
  edits(id: number): Token[];
}

export const callsIn = (actions: readonly Action[]): CallSite[] =>
  actions.flatMap((action) =>
    action.tokens.flatMap((token, index) => callAt(action, token, index) ?? callsInLiteral(action, index)),
  );

/** `tpl "{{ now }}" .` runs a literal. One in backquotes could not hold the edits. */
function callsInLiteral(action: Action, index: number): CallSite[] {
  const literal = action.tokens[index];
  if (action.tokens[index - 1]?.text !== 'tpl' || !literal?.text.startsWith('"')) return [];
  const moved = (token: Token) => ({ ...token, start: literal.start + token.start, end: literal.start + token.end });
  // Escaped quotes become plain ones, padded with spaces so that no offset moves.
  const inner = actionsIn(literal.text.replace(/\\"(.*?)\\"/g, '"$1  "'));
  return callsIn(inner).map((site) => ({
    ...site,
    action,
    format: site.format?.trimEnd(),
    token: moved(site.token),
    edits: (id) => site.edits(id).map(moved),
  }));
}

function callAt(action: Action, token: Token, index: number): CallSite | undefined {
  const name = token.text.startsWith('now.') ? 'now' : token.text;
  const standIn = STAND_INS.get(name);
  if (!standIn) return undefined;
  const { tokens } = action;
  if (name === 'keys' && isSorted(tokens, index)) return undefined;
  const call = ` | include \`synclint.${name}\`${standIn.back ? ` | ${standIn.back}` : ''}`;
  const end = tokens[commandEnd(tokens, index) - 1]?.end ?? token.end;
  const edits = (id: number): Token[] =>
    name === 'now' || name === 'uuidv4'
      ? [{ start: token.start, end: token.start + name.length, text: `(list ${id}${call})` }]
      : [
          { ...token, text: `list ${id}` },
          { start: end, end, text: call },
        ];
  const format = standIn.source === 'clock' ? layoutIn(tokens) : undefined;
  // In `printf "%s" now | date`, it is `date` that reads the clock, but the author meant `now` to.
  const shown = (standIn.source === 'clock' && name !== 'now' && tokens.find(({ text }) => text === 'now')) || token;
  return { name, source: standIn.source, token: shown, action, format, edits };
}

function isSorted(tokens: readonly Token[], index: number): boolean {
  const next = tokens.slice(commandEnd(tokens, index)).find(({ text }) => !['|', ')', 'uniq'].includes(text));
  return (
    next?.text === 'sortAlpha' || next?.text === 'len' || ['sortAlpha', 'len'].includes(tokens[index - 2]?.text ?? '')
  );
}

export function layoutIn(tokens: readonly Token[]): string | undefined {
  if (tokens.some(({ text }) => text.startsWith('htmlDate'))) return '2006-01-02';
  const index = tokens.findIndex(({ text }) => /^date(?:InZone|_in_zone)?$|\.Format$/.test(text));
  return index < 0 ? undefined : stringOf(tokens[index + 1]);
}

/** The stand-ins for these functions. `flipped` are the numbers of the calls that give their other answer. */
export function standIns(names: Iterable<string>, flipped: readonly number[]): string {
  const variables = [
    '$id := first .',
    '$args := concat . (list 0 0 0)',
    '$a := index $args 1',
    '$b := index $args 2',
    '$c := index $args 3',
    `$side := ternary 1 0 (has $id (list ${flipped.join(' ')}))`,
    '$letter := printf "%c" (add 97 (mod $id 13) (mul $side 13))',
  ];
  const prelude = variables.map((variable) => `{{ ${variable} }}`).join('');
  return [...names].map((name) => define(`synclint.${name}`, prelude + STAND_INS.get(name)?.body)).join('');
}

export const define = (name: string, body: string): string => `{{ define "${name}" }}${body}{{ end }}\n`;
