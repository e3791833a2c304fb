/** Masks the literal text of a value, and leaves its template code readable. Masks keep their length. */

export const stars = (text: string): string => text.replace(/\S/g, '*');

/** A Go string. In a quoted YAML scalar its quotes may be escaped. One that is not closed runs to the end. */
const STRING = /\\"(?:(?!\\").)*(?:\\")?|"(?:[^"\\]|\\.?)*"?|`[^`]*`?|'[^']*'?/.source;
const REST_OF_ACTION = `(?:${STRING}|(?!\\}\\}).)*(?:\\}\\})?`;
const VARIABLE = /\$\{[A-Za-z_]\w*(?:[-:=+?/#%^,][^}]*)?\}/.source;

/** In a template, all that follows `{{` is code. Elsewhere a password may hold braces, so it must also look like code. */
const CODE = {
  template: new RegExp(`(\\{\\{${REST_OF_ACTION}|${VARIABLE})`),
  other: new RegExp(`(\\{\\{(?=-?[ .$][^}]{1,500}\\}\\})${REST_OF_ACTION}|${VARIABLE})`),
};

/** What stands around code without being a value: quotes, separators and the verbs of `printf`. */
const PUNCTUATION = /^(?:[\s"'`\\:,|/@=-]|%[sdvq])*$/;

export const hasCode = (text: string): boolean => CODE.other.test(text);

/** `isTemplate` says that the text is known to be a Go template. */
export function maskLiterals(text: string, isTemplate = false): string {
  const parts = text.split(isTemplate ? CODE.template : CODE.other);
  if (parts.length === 1) return stars(text);
  return parts
    .map((part, index) => (index % 2 ? maskCode(part) : PUNCTUATION.test(part) ? part : stars(part)))
    .join('');
}

/** A variable's default is a value. */
const maskCode = (code: string): string =>
  code.startsWith('$')
    ? code.replace(/^(\$\{\w+:?\W)(.*)(?=\}$)/, (_, name, value) => name + maskLiterals(value))
    : maskAction(code);

const LITERAL = new RegExp(`${STRING}|/\\*.*|(?<![\\w.$])\\d\\w*`, 'g');
/** After these, a string names a helper, a kind or a key, or is a message. */
const BEFORE_NAME =
  /\b(?:include|template|define|required|fail|lookup(?: +"[\w./]+")?|(?:index|get|hasKey) +[$.][\w.]*(?: +"[\w.-]+")*) +$/;
const BEFORE_SIZE = /\b(?:n?indent|trunc|rand\w+) +$/;

const maskAction = (action: string): string =>
  action.replace(LITERAL, (literal, offset: number) => {
    const before = action.slice(Math.max(offset - 200, 0), offset);
    if (/^\d/.test(literal)) return BEFORE_SIZE.test(before) || /^[01]$/.test(literal) ? literal : stars(literal);
    if (BEFORE_NAME.test(before)) return literal;
    const [, open = '', inner = '', close = ''] = /^(\/\*|\\?.)(.*?)(\1|\*\/ ?-?\}\})?$/s.exec(literal) ?? [];
    // A chart quotes the code that it leaves for another engine, such as that of an ExternalSecret.
    return open + (inner.includes('%') && PUNCTUATION.test(inner) ? inner : maskLiterals(inner)) + close;
  });
