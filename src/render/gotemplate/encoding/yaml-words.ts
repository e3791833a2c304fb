/** Which strings go-yaml quotes because they would be read back as something else. Follows `resolve` and `stringv`. */

const WORD =
  /^(?:[yYnN~]?|yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF|true|True|TRUE|false|False|FALSE|null|Null|NULL|\.(?:nan|NaN|NAN)|[-+]?\.(?:inf|Inf|INF))$/;
const NUMBER_START = /^[-+.\d]/;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;
const PREFIXED = /^([-+]?)(0x[\da-f]+|0o[0-7]+|0b[01]+)$/i;
/** The library cuts off the prefix and then accepts a sign. */
const SIGN_AFTER_PREFIX = { 2: /^(0b)([-+])/, 3: /^(0[bo])([-+])/ };
const BASE_60 = /^[-+]?\d[\d_]*(?::[0-5]?\d){1,1000}(?:\.[\d_]*)?$/;
const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt]| +)(?:[01]?\d|2[0-3]):[0-5]?\d:[0-5]?\d(?:[.,]\d+)?(Z|[-+](?:[01]\d|2[0-4]):(?:[0-5]\d|60))?)?$/;

export function looksLikeOtherType(text: string, version: 2 | 3): boolean {
  if (!NUMBER_START.test(text)) return text.length <= 5 && WORD.test(text);
  if (WORD.test(text)) return true;
  if (text.startsWith('.')) return isFloat(text.replace(/(?<=\d)_(?=\d)/g, ''));
  const digits = text.replaceAll('_', '');
  return isFloat(digits) || isPrefixedInteger(digits, version) || BASE_60.test(text) || isTimestamp(text);
}

const isFloat = (text: string): boolean => FLOAT.test(text) && Number.isFinite(Number(text));

function isPrefixedInteger(text: string, version: 2 | 3): boolean {
  const [, sign, digits] = PREFIXED.exec(text.replace(SIGN_AFTER_PREFIX[version], '$2$1')) ?? [];
  if (!digits) return false;
  return BigInt(digits) < (sign === '-' ? 2n ** 63n + 1n : sign ? 2n ** 63n : 2n ** 64n);
}

function isTimestamp(text: string): boolean {
  const [, year, month, day, separator, zone] = TIMESTAMP.exec(text) ?? [];
  if (!year || (separator && separator.startsWith(' ') === Boolean(zone))) return false;
  const date = new Date(0);
  date.setUTCFullYear(Number(year), Number(month) - 1, Number(day));
  return date.getUTCMonth() === Number(month) - 1;
}
