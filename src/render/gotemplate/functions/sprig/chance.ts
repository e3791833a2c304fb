/** What is random in Go is a stand-in here: it has the right shape, and depends only on the draw. */
import { byteLength } from '../../bytes.ts';
import { CallError } from '../../errors.ts';
import { type Call, type Draw, fn } from '../../function.ts';
import { checkCount, checkLength } from '../../limits.ts';
import { type GoFunction, int } from '../../values.ts';

/** One for each side. They share no character. */
type Alphabets = readonly [string, string];

/** Without `n` and `y`, so that YAML reads no stand-in as a boolean. */
const LETTERS: Alphabets = ['abcdefghijkl', 'mopqrstuvwxz'];
const DIGITS: Alphabets = ['1234', '5678'];
const HEX: Alphabets = ['abc', 'def'];
/** Their first two bits differ, which is all that the last character of base64 may hold. */
const BASE64: Alphabets = ['abcdef', 'qrstuv'];

const MAX_BCRYPT_BYTES = 72;

/** The draw's number in the alphabet of its side. The lowest digit comes first, where `trunc` leaves it. */
function standIn(length: number, { number, side }: Draw, alphabets = LETTERS): string {
  checkLength(length);
  const alphabet = alphabets[side];
  const digits = [...number.toString(alphabet.length)].reverse();
  const text = digits.map((digit) => alphabet[Number.parseInt(digit, alphabet.length)]).join('');
  return text.padEnd(length, alphabet[0]).slice(0, length);
}

export const randomBytes = (count: number, draw: Draw): Buffer =>
  Buffer.from(standIn(Math.ceil(count / 3) * 4, draw, BASE64), 'base64').subarray(0, count);

const randomText = (alphabets: Alphabets) =>
  fn(['int'], (count, call) => (count > 0 ? standIn(count, call.draw(), alphabets) : ''));

/** One side counts up from the least, and the other down from the greatest. */
function randInt(min: number, max: number, call: Call) {
  const count = BigInt.asIntN(64, BigInt(max) - BigInt(min));
  if (count <= 0n) throw new CallError('the upper bound must be above the lower');
  if (count === 1n) return int(min);
  const { number, side } = call.draw();
  const step = BigInt(number) % (count / 2n);
  return int(side ? BigInt(max) - 1n - step : BigInt(min) + step);
}

function shuffle(text: string, call: Call): string {
  checkCount(text.length);
  call.spend(text.length);
  const characters = [...text.replace(/\p{Cs}/gu, '\ufffd')];
  if (new Set(characters).size < 2) return characters.join('');
  const { number, side } = call.draw();
  const turned = rotated(characters, number);
  return (side ? deranged(turned) : turned).join('');
}

const rotated = <T>(items: readonly T[], by: number): T[] =>
  items.slice(by % items.length).concat(items.slice(0, by % items.length));

/** As few characters as can be stay where their like stood: sorted, they move on by the count of the commonest. */
function deranged(characters: readonly string[]): string[] {
  const places = new Map<string, number[]>(characters.map((character) => [character, []]));
  for (const [at, character] of characters.entries()) places.get(character)?.push(at);
  const groups = [...places.values()];
  const sorted = groups.flat();
  const sources = rotated(
    sorted,
    groups.reduce((most, { length }) => Math.max(most, length), 0),
  );
  const result = [...characters];
  for (const [index, at] of sorted.entries()) result[at] = characters[sources[index] ?? at] ?? '';
  return result;
}

function uuid(draw: Draw): string {
  const variant = draw.side ? 'b' : 'a';
  return standIn(30, draw, HEX).replace(/(.{8})(.{4})(.{3})(.{3})/, `$1-$2-4$3-${variant}$4-`);
}

const bcrypt = (password: string, call: Call): string =>
  byteLength(password) > MAX_BCRYPT_BYTES
    ? 'failed to encrypt string with bcrypt: bcrypt: password length exceeds 72 bytes'
    : `$2a$10$${standIn(53, call.draw())}`;

export const CHANCE: Readonly<Record<string, GoFunction>> = {
  randAlpha: randomText(LETTERS),
  randAlphaNum: randomText(LETTERS),
  randAscii: randomText(LETTERS),
  randNumeric: randomText(DIGITS),
  randBytes: fn(['int'], (count, call) => {
    if (count < 0) throw new CallError('the count is negative');
    return count ? randomBytes(count, call.draw()).toString('base64') : '';
  }),
  randInt: fn(['int', 'int'], randInt),
  shuffle: fn(['string'], shuffle),
  uuidv4: fn([], (call) => uuid(call.draw())),
  bcrypt: fn(['string'], bcrypt),
  htpasswd: fn(['string', 'string'], (user, password, call) =>
    user.includes(':') ? `invalid username: ${user}` : `${user}:${bcrypt(password, call)}`,
  ),
};
